//! Stored runs, in each format.

use crate::project::{Project, TRUTH, no_doubts, refutation, reply_to};

const FOR_PEOPLE: [&str; 3] = ["text", "markdown", "html"];

/// The id of a run that has corrected its plan, and the reply that will finish it.
fn nearly_finished(project: &Project) -> (String, serde_json::Value) {
    let started = project.run(&["doubt", "plan.md", "--engine=host", "--format=json"]).json();
    let run = started["run_id"].as_str().unwrap().to_owned();
    let next = project.pipe(reply_to(&started, refutation()), &["step", &run, "--format=json"]);
    (run, reply_to(&next.json(), no_doubts()))
}

#[test]
fn each_format_shows_the_finding_its_receipt_and_its_edit() {
    for format in FOR_PEOPLE {
        let project = Project::new();
        let (run, last) = nearly_finished(&project);
        let unfinished = project.run(&["report", &run, "--format", format]).stdout;
        assert!(unfinished.to_lowercase().contains("do not proceed"), "{unfinished}");
        assert!(unfinished.contains(&format!("descartes step {run}")), "{unfinished}");

        let stepped = project.pipe(last, &["step", &run, "--format", format]);
        assert_eq!(stepped.code, Some(0), "{stepped:?}");
        let report = project.run(&["report", &run, "--format", format]).stdout;
        assert_eq!(report, stepped.stdout);
        for part in ["They last 60 seconds.", "src/cache.rs:1", TRUTH, "an hour", "a minute"] {
            assert!(report.contains(part), "no {part:?} in {report}");
        }
        let lower = report.to_lowercase();
        assert!(lower.contains("proceed") && !lower.contains("not proceed"), "{report}");
    }
}

#[test]
fn a_run_with_no_model_says_so_and_how_to_get_one() {
    for format in FOR_PEOPLE {
        let ran = Project::new().run(&["doubt", "plan.md", "--format", format]);
        assert_eq!((ran.code, &*ran.stderr), (Some(1), ""));
        for part in ["No model looked at this plan.", "claude mcp add", "DESCARTES_BASE_URL"] {
            assert!(ran.stdout.contains(part), "no {part:?} in {}", ran.stdout);
        }
    }
}

#[test]
fn a_part_that_a_format_lacks_is_refused_with_the_remedy() {
    let project = Project::new();
    let (run, _) = nearly_finished(&project);
    for part in ["--plan", "--doubt=1"] {
        let ran = project.run(&["report", &run, part, "--format", "html"]);
        assert_eq!((ran.code, &*ran.stdout), (Some(2), ""));
        assert!(ran.stderr.contains("leave out"), "{ran:?}");
    }
}
