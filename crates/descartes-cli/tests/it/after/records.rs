//! A record in place of a run.

use std::path::Path;

use super::*;
use crate::client::{Client, LEGACY};
use crate::workspace::assert_has;

#[test]
fn a_record_is_the_same_each_time_has_a_line_for_each_of_the_plan_and_no_local_path() {
    let project = repository();
    let local = project.path("reports/config.py").display().to_string();
    let mut pass = first_pass();
    pass["doubts"][0]["answer"]["resolution"] = json!(format!("See {local}."));
    let run = agent::doubt(&project, pass).run;
    let record = project.run(&["export", &run]).stdout;
    project.run(&["apply", &run]);
    project.run(&["report", &run]);
    assert_eq!(project.run(&["export", &run]).stdout, record);

    assert_has(&record, "See ./reports/config.py.");
    assert!(!record.contains(project.store().parent().unwrap().to_str().unwrap()), "{record}");
    assert!(record.lines().any(|line| line.trim() == r#""- [ ] Delete `reports/legacy.py`.","#));
    assert!(
        record.len() < project.run(&["report", &run, "--full", "--format=json"]).stdout.len(),
        "{record}"
    );
    assert_eq!(project.pipe(record, &["verdict", "-"]).code, Some(1), "its questions are open");
}

#[test]
fn a_record_reports_what_its_run_does_with_the_answers_relayed() {
    let (author, run) = recorded();
    let (own, shared) =
        (author.json(&["report", &run]), clone_of(&author, "").json(&["report", RECORD]));
    for field in [
        "plan",
        "edits",
        "doubt_log",
        "doubt_tree",
        "knowledge_base",
        "coverage",
        "deferred",
        "commit",
        "proceed",
    ] {
        assert_eq!(
            shared[field].to_string(),
            own[field].to_string().replace("\"direct\"", "\"relayed\""),
            "{field}"
        );
    }
    let shown = author.run(&["report", RECORD]);
    assert_has(shown.tidy_text(), "Line 3, because");
    assert_has(shown.stdout, "descartes memory import FILE");
}

#[test]
fn a_teammate_who_imports_a_record_is_not_asked_again() {
    let (author, _) = recorded();
    let again = || json!({"doubts": first_pass()["doubts"].as_array().unwrap()[3..5]});
    assert_eq!(agent::doubt(&clone_of(&author, ""), again()).questions().len(), 2);

    let teammate = clone_of(&author, "");
    assert_eq!(teammate.json(&["memory", "import", RECORD]), json!({"imported": 2}));
    assert_eq!(teammate.json(&["memory", "import", RECORD]), json!({"imported": 0}));
    let done = agent::doubt(&teammate, again());
    assert_eq!(
        (done.questions().len(), &done.result["proceed"]),
        (0, &json!(true)),
        "{}",
        done.result
    );
    assert_eq!(column(&done.result["doubt_log"], "via"), ["relayed"; 2]);

    // A later run that raises neither still passes them on.
    let later = agent::doubt(&teammate, json!({"doubts": []})).run;
    assert_eq!(teammate.run(&["export", &later]).json()["decisions"].as_array().unwrap().len(), 2);

    let forger = clone_of(&author, "");
    forger.write(RECORD, read(&forger, RECORD).replace("Give a duration", "Give nothing"));
    forger.run(&["memory", "import", RECORD]).assert_refused("edited after it was exported");
    assert_eq!(forger.json(&["memory"])["decisions"], json!([]));
}

#[test]
fn a_record_holds_in_a_shallow_clone_and_however_it_is_formatted() {
    let (author, _) = recorded();
    let ci = clone_of(&author, "--depth 1 ");
    let mut json: Value = serde_json::from_str(&read(&ci, RECORD)).unwrap();
    json.sort_all_objects();
    for text in [read(&ci, RECORD).replace('\n', "\r\n"), format!("\u{feff}{json}")] {
        ci.write(RECORD, text);
        assert_eq!(ci.json(&["verdict", RECORD])["proceed"], true);
    }
    let root = ci.path("").display().to_string();
    assert_eq!(bare().pipe(&json, &["verdict", "-", "--root", &root]).code, Some(0));
    assert_eq!(
        Client::connect(&ci, LEGACY).call("verdict", json!({"result": json}))["proceed"],
        true
    );

    ci.write("plan.md", PLAN.replace("a day", "a year"));
    assert_has(ci.json(&["verdict", RECORD]), "no longer holds the plan");
}

#[test]
fn a_record_with_nothing_to_verify_does_not_proceed_just_anywhere() {
    let author = repository();
    let run = agent::doubt(&author, json!({"doubts": []})).run;
    let (record, elsewhere) = (author.run(&["export", &run]).stdout, bare());
    fs::remove_file(elsewhere.path("plan.md")).unwrap();
    assert_has(elsewhere.pipe(&record, &["verdict", "-"]).stdout, "Nothing ties the record");
    assert_eq!(author.pipe(&record, &["verdict", "-"]).code, Some(0));
}

#[test]
fn a_receipt_from_the_context_is_passed_over_and_the_verdict_says_so() {
    let author = repository();
    author.write("../brief.txt", "Links must last one whole day.");
    let started = author.json(&["doubt", "plan.md", "--engine=host", "--context=../brief.txt"]);
    let citation = json!({"source": "context", "quote": "Links must last one whole day."});
    let pass = json!({"doubts": [settled("Links must last a day", "CONFIRMED", citation)]});
    let run = started["run_id"].as_str().unwrap();
    author.pipe(crate::project::reply_to(&started, pass), &["step", run]);
    agent::finish(&author, run);
    let verdict = clone_of(&author, "")
        .pipe(author.run(&["export", run]).stdout, &["verdict", "-", "--format=json"])
        .json();
    assert_eq!(verdict["proceed"], true, "{verdict}");
    assert_has(&verdict["note"], ", 1 came from the web, the plan or a context");
}

#[test]
fn a_damaged_newer_or_oversized_record_is_refused_by_every_command() {
    let (project, _) = recorded();
    let sound = read(&project, RECORD);
    let cases = [
        (sound[..sound.len() / 2].to_owned(), "the record is damaged"),
        (sound.replace("\"converged\": true", "\"converged\": 1"), "damaged (converged"),
        (sound.replace("\"plan.md\"", "\"../plan.md\""), "not paths inside a repository"),
        (sound.replace("\"origin\": \"code\"", "\"origin\": \"web\""), "not that of its `source`"),
        (sound.replace("\"start_line\": 1", "\"start_line\": 0"), "lines that no file has"),
        (sound.replace("_line\": 1", &format!("_line\": {}", u64::MAX)), "lines that no file has"),
        (sound.replace("\"descartes_record\": 1", "\"descartes_record\": 2"), "upgrade Descartes"),
        (sound.clone() + &" ".repeat(16 << 20), "16 MiB"),
    ];
    let audit = ["audit", "plan.md", "--base", "base", "--run"];
    for (text, expected) in cases {
        project.write(RECORD, text);
        for command in [&["verdict"][..], &["recheck"], &["report"], &["memory", "import"], &audit]
        {
            project.run(&[command, &[RECORD]].concat()).assert_refused(expected);
        }
    }
    project.run(&["recheck", "plan.md"]).assert_refused("this is not a record");
    let unfinished = project.json(&["doubt", "plan.md", "--engine=host"]);
    for command in ["export", "apply"] {
        project
            .run(&[command, unfinished["run_id"].as_str().unwrap()])
            .assert_refused("is not finished");
    }
}

#[test]
fn a_doubt_is_as_deep_as_it_stands_in_the_tree() {
    let (project, _) = recorded();
    let deep = format!("\"depth\": {}", u32::MAX);
    project.write(RECORD, read(&project, RECORD).replace("\"depth\": 0", &deep));
    assert_eq!(project.json(&["report", RECORD])["max_depth_reached"], 0);
    assert_has(project.run(&["report", RECORD]).stdout, "edited after it was exported");
}

#[test]
fn the_kept_record_of_format_1_opens_whole() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/record/format-1");
    let project = Project::copy_of(&fixture);
    let (kept, report): (Value, _) =
        (serde_json::from_str(&read(&project, RECORD)).unwrap(), project.json(&["report", RECORD]));
    assert_eq!(
        (&report["proceed"], &report["plan"]),
        (&json!(true), &json!(read(&project, "plan.md"))),
        "{report}"
    );
    for field in [
        "run_id",
        "commit",
        "engine",
        "note",
        "stop",
        "passes_used",
        "coverage",
        "notes",
        "deferred",
        "pruned",
        "doubt_tree",
    ] {
        assert!(!kept[field].is_null(), "{field}");
        assert_eq!(
            report[field].to_string(),
            kept[field].to_string().replace("\"direct\"", "\"relayed\""),
            "{field}"
        );
    }
    assert_eq!(column(&report["edits"], "replace"), column(&kept["edits"], "replace"));
    assert_eq!(project.json(&["recheck", RECORD])["checked"], 5);

    project.run(&["memory", "import", RECORD]);
    let remembered = project.json(&["memory"]);
    assert_eq!(
        column(&remembered["decisions"], "resolution"),
        ["Risk accepted: Nobody has complained", "Give a duration"]
    );
}
