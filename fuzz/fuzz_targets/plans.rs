//! The input is a plan, read with no repository. Each piece that is found must be a piece of it.

#![no_main]

use descartes_plan::references::Plan;
use descartes_plan::{files, parts, sentence_around};

libfuzzer_sys::fuzz_target!(|plan: &str| {
    let mut end = 0;
    for part in parts(plan) {
        assert!(part.range.start >= end && plan.get(part.range.clone()).is_some());
        end = part.range.end;
        assert!(plan.get(sentence_around(plan, part.range)).is_some());
    }
    assert!(files::split(plan).iter().all(|file| plan.get(file.range()).is_some()));
    files::indexed_parts("plans/index.md", plan);

    let (read, lines) = (Plan::read(plan, Some("/project")), plan.split(['\n', '\r']).count());
    for step in &read.steps {
        assert!((1..=lines).contains(&step.line));
        assert!(step.names.iter().all(|it| it.line <= lines && it.claim < read.claims.len()));
    }
});
