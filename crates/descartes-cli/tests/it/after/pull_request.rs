//! What a pull request shows: Markdown, and annotations.

use super::*;
use crate::workspace::assert_has;

/// What stands before the first fold, having checked that all the rest is folded.
fn opening(markdown: &str) -> &str {
    let (opening, rest) = markdown.split_once("<details>").unwrap();
    assert!(opening.lines().count() <= 30, "{opening}");
    assert!(
        rest.split("</details>")
            .skip(1)
            .all(|it| it.trim().is_empty() || it.trim().starts_with("<details>")),
        "{rest}"
    );
    opening
}

#[test]
fn a_report_and_an_audit_open_with_the_verdict_the_answers_and_the_coverage() {
    let (project, _) = recorded();
    let report = project.run(&["report", RECORD, "--format", "markdown"]).stdout;
    build(&project);
    let audit = project
        .run(&["audit", "plan.md", "--base=planned", "--run", RECORD, "--format=markdown"])
        .stdout;
    assert!(report.starts_with("## Descartes: proceed\n"), "{report}");
    assert_has(opening(&audit), "approved this plan");
    assert_has(opening(&audit), "not that it works");
    for markdown in [&report, &audit] {
        for shown in [
            "**Decisions**",
            "Give a duration",
            "**Accepted risks**",
            "Nobody has complained",
            "examined",
        ] {
            assert_has(opening(markdown), shown);
        }
        assert_has(markdown, "day-old link");
    }
}

#[test]
fn the_opening_stays_short_however_much_there_is() {
    let project = repository();
    let asked = agent::with_questions(&project, 20);
    let answers = (1..=40).filter(|id| {
        project.json(&["report", &asked.run])["doubt_log"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["id"] == *id)
    });
    let answers: Value = answers
        .take(14)
        .map(|id| json!({"id": id, "answer": format!("Reason{id}"), "accept_risk": id % 2 == 0}))
        .collect();
    project.pipe(&answers, &["answer", &asked.run]);
    agent::finish(&project, &asked.run);
    let audit = ["audit", "plan.md", "--base=base", "--run"];
    for command in [&["report"][..], &audit] {
        let markdown = project.run(&[command, &[&asked.run, "--format=markdown"]].concat()).stdout;
        assert_has(opening(&markdown), "and 4 more, below");
        column(&answers, "answer").into_iter().for_each(|answer| assert_has(&markdown, answer));
    }
}

#[test]
fn annotations_point_at_the_plan_and_outside_text_cannot_add_one() {
    let project = repository();
    project.write("docs/a,b.md", "# Plan\n\nModify `reports/gone.py`.\n");
    let checked = project.run(&["check", "docs/a,b.md", "--format", "github"]);
    assert_eq!(checked.code, Some(1));
    assert!(
        checked
            .stdout
            .starts_with("::error file=docs/a%2Cb.md,line=3,title=Missing::`reports/gone.py`"),
        "{checked:?}"
    );

    let odd = if cfg!(unix) { "50%\n::error::x.py" } else { "50%.py" };
    project.write(&format!("reports/{odd}"), "LIMIT = 1\n");
    let audited =
        project.run(&["audit", "docs/a,b.md", "--base=base", "--root=reports", "--format=github"]);
    let lines = Vec::from_iter(audited.stdout.lines());
    assert_eq!((audited.code, lines.len()), (Some(1), 3), "{audited:?}");
    assert!(
        lines[0].starts_with("::error file=docs/a%2Cb.md,line=3,title=Not built::"),
        "{lines:?}"
    );
    assert!(lines[1].starts_with("::warning file=reports/50%25"), "{lines:?}");
}
