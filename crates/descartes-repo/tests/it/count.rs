//! Literal counts, and when they prove nothing.

use descartes_core::evidence::{Evidence, PlanFilter, Search};

use crate::project::{PLAN, Project};

#[test]
fn counts_lines_in_scope() {
    let mut project =
        Project::with(&[("a.rs", "run(); run();\r\nRun\r\nrun()"), ("web/b.ts", "run()")]);
    project.sources = project.sources.clone().with_context("we run() it");
    let tally = project.count("run(", None);
    let hits = Vec::from_iter(tally.hits.iter().map(|hit| (&*hit.source, hit.line)));
    assert_eq!(hits, [("context", 1), ("a.rs", 1), ("a.rs", 3), ("web/b.ts", 1)]);
    assert_eq!(project.count("run(", Some("*.rs")).count, 2);
    assert_eq!(project.count("run(", Some("context")).count, 1);
    assert!(project.count("walk(", Some("web")).is_complete());
    assert!(!project.count("walk(", Some("*.go")).is_complete());
    assert_eq!(project.count("b.ts", None).named_file.as_deref(), Some("web/b.ts"));
}

#[test]
fn a_search_that_no_line_could_match_is_refused() {
    let project = Project::with(&[("a.rs", "one\ntwo")]);
    for literal in ["", "one\ntwo"] {
        assert!(
            project.sources.count(&Search::lines(literal, None), &PlanFilter::default()).is_err()
        );
    }
}

#[test]
fn a_copy_of_the_plan_is_not_counted() {
    let project = Project::with(&[("notes.md", PLAN), ("bill.rs", "\nfn settle_invoice() {}")]);
    let sources = project.sources.clone().with_context(PLAN);
    let tally =
        sources.count(&Search::lines("settle_invoice", None), &PlanFilter::new(PLAN)).unwrap();
    assert_eq!((tally.count, &*tally.hits[0].source, tally.hits[0].line), (1, "bill.rs", 2));
}

#[test]
fn a_huge_file_is_counted_but_not_ranked() {
    let dump = format!("{}needle\n", format!("{}\n", "x".repeat(1023)).repeat(4097));
    let project = Project::with(&[("dump.sql", &dump), ("a.rs", "code")]);
    let tally = project.count("needle", None);
    assert_eq!((tally.count, tally.hits[0].line, tally.is_complete()), (1, 4098, true));
    let gathered = project.gather("needle");
    assert_eq!(gathered.passages, []);
    assert_eq!(gathered.warnings, ["Over 4 MiB, so left out of ranked search: dump.sql."]);
}

#[test]
fn a_path_that_is_out_of_sight_is_not_proved_absent() {
    let files = [".env", "out/app.js", "src/a.rs", "src/b.rs", "srcs/c.rs"].map(|path| (path, "x"));
    let project = Project::with(&files);
    project.write(".gitignore", "out");
    let count = |path: &str| {
        let tally = project.tally(&Search::path(path));
        (tally.count, tally.is_complete())
    };
    assert_eq!(count("src"), (2, true));
    assert_eq!(count("src/gone.rs"), (0, true));
    assert_eq!(count(".env"), (0, false));
    assert_eq!(count("out/app.js"), (0, false));
}
