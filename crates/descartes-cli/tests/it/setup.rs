//! `doctor` and `completions`, and what runs when nothing is set up.

use std::thread;

use serde_json::json;

use crate::model::Model;
use crate::project::Project;

const KEY: &str = "sk-test-0123456789abcdef";

#[test]
fn with_nothing_configured_the_doctor_names_the_engines_and_finds_no_fault() {
    let ran = Project::new().run(&["doctor"]);
    assert_eq!(ran.code, Some(0), "{ran:?}");
    assert!(ran.stdout.contains("template-fallback") && ran.stdout.contains("host-agent"));
}

#[test]
fn the_doctor_gives_each_problem_its_remedy_and_shows_no_key() {
    let (model, project) = Model::with_project();
    let refusal = json!({"error": {"message": format!("bad key {KEY} \u{1b}[2J")}});
    thread::spawn(move || model.next_request().respond(401, &refusal));
    let project = project.with("DESCARTES_API_KEY", KEY).with("DESCARTES_MAX_DEPTH", "deep");
    let ran = project.run(&["doctor"]);
    assert_eq!((ran.code, ran.stdout.matches("fix: ").count()), (Some(1), 2), "{ran:?}");
    assert!(!format!("{ran:?}").contains(KEY) && !ran.stdout.contains('\u{1b}'), "{ran:?}");
}

#[test]
fn the_doctor_asks_the_configured_model() {
    let (model, project) = Model::with_project();
    thread::spawn(move || model.next_request().answer(&json!({"ok": true})));
    let diagnosis = project.json(&["doctor"]);
    let asked = diagnosis["checks"].as_array().unwrap().iter().find(|it| it["area"] == "model");
    assert_eq!((&diagnosis["healthy"], &asked.unwrap()["status"]), (&json!(true), &json!("ok")));
}

#[cfg(unix)]
#[test]
fn an_agent_on_the_path_is_started_only_when_it_is_named() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    use crate::client::{Client, MODERN};

    let project = Project::new();
    let (program, trace) = (project.path("../bin/claude"), project.path("../started"));
    project.write("../bin/claude", format!("#!/bin/sh\n: > '{}'\nexit 1\n", trace.display()));
    fs::set_permissions(&program, Permissions::from_mode(0o755)).unwrap();
    let project = project.with("PATH", program.parent().unwrap().display()).with("CLAUDECODE", 1);

    assert_eq!(project.json(&["doubt", "plan.md"])["engine"], "template-fallback");
    assert_eq!(project.run(&["doctor"]).code, Some(0));
    let started = Client::connect(&project, MODERN).call("doubt", json!({"plan_path": "plan.md"}));
    assert_eq!(started["state"], "needs_replies");
    assert!(!trace.exists());

    project.run(&["doubt", "plan.md", "--engine", "claude-cli"]);
    assert!(trace.exists());
}

#[test]
fn each_shell_gets_completions_for_the_commands() {
    let project = Project::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = project.run(&["completions", shell]).stdout;
        assert!(script.contains("recheck") && script.contains("accept-rest"), "{shell}");
    }
    project.run(&["completions", "csh"]).assert_refused("bash");
}
