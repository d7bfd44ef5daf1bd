//! The input is a plan. Each finding must be on one of its lines, and each `missing` have its proof.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use descartes_core::evidence::{Evidence, PlanFilter, Presence};
use descartes_repo::{Repository, Sources};

static SOURCES: LazyLock<Sources> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/coverage/repos/gatehouse");
    Sources::new(Some(Repository::open(&root).expect("the fixture is in the checkout")))
});

libfuzzer_sys::fuzz_target!(|plan: &str| {
    let filter = PlanFilter::new(plan);
    for finding in SOURCES.check(plan, &filter).expect("the fixture is readable") {
        assert!((1..=plan.split(['\n', '\r']).count()).contains(&finding.line));
        if finding.status == Presence::Missing {
            let (search, tally) = finding.proof.expect("what is missing has a proof");
            assert_eq!(SOURCES.count(&search, &filter).map(|again| again.count), Ok(tally.count));
        }
    }
});
