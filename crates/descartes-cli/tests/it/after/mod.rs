//! After the plan: its corrections are applied, its record is shared, and its build is audited.

mod applying;
mod auditing;
mod pull_request;
mod records;
mod whole_path;

use std::{env, fs};

use serde_json::{Value, json};

use crate::agent;
use crate::project::Project;
use crate::workspace::{commit_all, git};

const PLAN: &str = "\
# Report links

Reports already live for one hour, and `LINK_BYTES` in `reports/config.py` stays.

- [ ] Change `REPORT_LIFETIME_SECONDS` in `reports/config.py` to a day.
- [ ] Create `reports/expiry.py` with `ends_at()`.
- [ ] Update `send_link()` to say when the link ends.
- [ ] Delete `reports/legacy.py`.
";
const RECORD: &str = "plan.record.json";
const LIFETIME: &str = "REPORT_LIFETIME_SECONDS = 300";
const CONFIG: &str = "REPORT_LIFETIME_SECONDS = 300\nLINK_BYTES = 16\n";
const MAIL: &str = "def send_link(address, link):\n    deliver(address, link)\n";
const CHOICE: &str = "Should the mail give a clock time?";
const RISK: &str = "Do mail clients keep long links whole?";
const CHECK: &str = "A day-old link still opens";

/// A project with no commit, whose commands can find git.
fn bare() -> Project {
    Project::new().with("PATH", env::var("PATH").unwrap())
}

/// The code that [`PLAN`] is for, committed as `base`.
fn repository() -> Project {
    let project = bare();
    project.write("plan.md", PLAN);
    project.write("reports/config.py", CONFIG);
    project.write("reports/mail.py", MAIL);
    project.write("reports/legacy.py", "def old_link():\n    return None\n");
    commit_all(&project, "");
    git(&project, "", "tag base");
    project
}

fn doubt(kind: &str, doubt: &str, claim: &str) -> Value {
    json!({"operator": "assumption", "kind": kind, "impact": "medium", "doubt": doubt, "claim": claim})
}

fn settled(claim: &str, status: &str, citation: Value) -> Value {
    let mut settled = doubt("code", &format!("{claim}: is that so?"), claim);
    settled["answer"] =
        json!({"status": status, "resolution": "The code says so.", "citations": [citation]});
    settled
}

/// A first pass with one of everything that a record keeps.
fn first_pass() -> Value {
    let quote = |quote: &str| json!({"source": "reports/config.py", "quote": quote});
    let mut lifetime = settled("Reports already live for one hour", "REFUTED", quote(LIFETIME));
    lifetime["key"] = json!("life");
    json!({
        "doubts": [
            lifetime,
            settled("A link has 16 bytes", "CONFIRMED", quote("LINK_BYTES = 16")),
            settled("Nothing calls `ends_at` yet", "CONFIRMED", json!({"search": "ends_at", "count": 0})),
            doubt("user", CHOICE, "The mail gives a clock time"),
            doubt("user", RISK, "Mail clients keep long links whole"),
            doubt("test", "Does a day-old link open?", CHECK),
        ],
        "edits": [{"find": "one hour", "replace": "five minutes", "because": ["life"]}],
    })
}

/// Doubts the plan, decides one question and accepts one risk. Returns the approved run.
fn approve(project: &Project) -> String {
    let asked = agent::doubt(project, first_pass());
    let id = |question: &str| {
        let questions = asked.result["questions"].as_array().unwrap();
        questions.iter().find(|it| it["question"] == question).unwrap()["id"].clone()
    };
    let answers = json!([
        {"id": id(CHOICE), "answer": "Give a duration"},
        {"id": id(RISK), "answer": "Nobody has complained", "accept_risk": true},
    ]);
    project.pipe(answers, &["answer", &asked.run]);
    let done = agent::finish(project, &asked.run);
    assert_eq!(done.result["proceed"], true, "{}", done.result);
    asked.run
}

/// A repository whose corrected plan and record are committed as `planned`, and the run.
fn recorded() -> (Project, String) {
    let project = repository();
    let run = approve(&project);
    assert_eq!(project.run(&["apply", &run]).code, Some(0));
    project.write(RECORD, project.run(&["export", &run]).stdout);
    commit_all(&project, "");
    git(&project, "", "tag planned");
    (project, run)
}

/// Does all that [`PLAN`] says, and stages none of it.
fn build(project: &Project) {
    project.write("reports/config.py", CONFIG.replace("300", "86400"));
    project.write("reports/expiry.py", "def ends_at(start):\n    return start + 86400\n");
    project.write(
        "reports/mail.py",
        MAIL.replace("deliver(address, link", "deliver(address, link, ends_at(0)"),
    );
    fs::remove_file(project.path("reports/legacy.py")).unwrap();
}

/// A clone of `origin`, with a store of its own that does not exist yet.
fn clone_of(origin: &Project, options: &str) -> Project {
    let clone = bare();
    fs::remove_dir_all(clone.path("")).unwrap();
    fs::create_dir(clone.path("")).unwrap();
    git(&clone, "", &format!("clone {options}file://{} .", origin.path("").display()));
    clone
}

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.path(path)).unwrap()
}

/// The field of each item in a list.
fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap_or_else(|| panic!("{list}"))
        .iter()
        .map(|it| it[field].as_str().unwrap())
        .collect()
}
