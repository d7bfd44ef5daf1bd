//! Worktrees, submodules, sparse checkouts and added folders, with real git.

mod added;
mod gaps;
mod ignored;
mod worktrees;

use std::env;
use std::process::Command;

use serde_json::{Value, json};

use crate::agent;
use crate::gate::{event, hook_with};
use crate::project::{Project, reply_to};

/// A project with one commit, whose commands can find git.
fn repository() -> Project {
    let project = Project::new().with("PATH", env::var("PATH").unwrap());
    commit_all(&project, "");
    project
}

pub(crate) fn git(project: &Project, folder: &str, arguments: &str) {
    let mut git = Command::new("git");
    git.env_clear().envs(env::vars_os().filter(|(name, _)| name == "PATH"));
    for setting in ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always"] {
        git.args(["-c", setting]);
    }
    let output = git.current_dir(project.path(folder)).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

pub(crate) fn commit_all(project: &Project, folder: &str) {
    for arguments in ["init", "add --all", "commit --message Change"] {
        git(project, folder, arguments);
    }
}

fn check(project: &Project, plan: &str) -> Value {
    project.pipe(plan, &["check", "-", "--format", "json"]).json()
}

/// Each finding as `status name`, in the order of the names.
pub(crate) fn statuses(checked: &Value) -> Vec<String> {
    let mut findings =
        checked["findings"].as_array().unwrap_or_else(|| panic!("{checked}")).clone();
    findings.sort_by_key(|it| it["reference"].to_string());
    let describe = |it: &Value| format!("{} {}", it["status"], it["reference"]).replace('"', "");
    findings.iter().map(describe).collect()
}

/// What the gate says when the agent's shell is in `folder`.
fn gate_in(project: &Project, folder: &str, plan: &str) -> String {
    let mut event = event(project, plan);
    event["cwd"] = json!(project.path(folder));
    hook_with(project, event, &[])
}

/// The result after a reader confirms by `citation` that nothing uses `shared_helper`.
fn claim_unused(project: &Project, citation: &Value) -> Value {
    let started = project.json(&["doubt", "plan.md", "--engine", "host"]);
    let doubt = json!({
        "operator": "assumption", "kind": "code", "impact": "high",
        "doubt": "Is shared_helper used?", "claim": "Nothing uses shared_helper",
        "answer": {"status": "CONFIRMED", "resolution": "No use.", "citations": [citation]},
    });
    let (run, reply) = (started["run_id"].as_str().unwrap(), json!({"doubts": [doubt]}));
    project.pipe(reply_to(&started, reply), &["step", run, "--format", "json"]).json()
}

/// Finishes the run of `result`, whose one doubt must stand confirmed, and returns its id.
#[track_caller]
fn confirmed_run(project: &Project, result: &Value) -> String {
    let finished = agent::finish(project, result["run_id"].as_str().unwrap());
    assert_eq!(finished.result["doubt_log"][0]["status"], "CONFIRMED", "{}", finished.result);
    finished.run
}

fn no_use() -> Value {
    json!({"search": "shared_helper", "count": 0})
}

#[track_caller]
pub(crate) fn assert_has(text: impl ToString, wanted: &str) {
    let text = text.to_string();
    assert!(text.contains(wanted), "no {wanted:?} in {text}");
}
