//! Bad input is refused with its cause, and changes nothing.

use descartes_core::{RequestId, limits};
use descartes_engine::{Caller, Descartes, DoubtRequest, Engine, Error, RunId, TaskReply};
use serde_json::json;

use crate::support::*;

#[track_caller]
fn assert_says(error: Error, expected: &str) {
    assert!(error.to_string().contains(expected), "expected {expected:?} in: {error}");
}

fn plan_with(change: impl FnOnce(&mut DoubtRequest)) -> DoubtRequest {
    let mut request = DoubtRequest::plan(PLAN);
    change(&mut request);
    request
}

#[tokio::test]
async fn a_request_that_cannot_start_stores_nothing() {
    let project = Project::new();
    let descartes = project.start();
    let outside = project.write("elsewhere/plan.md", PLAN);
    project.write("repo/.env", "PASSWORD=swordfish");
    project.write("repo/long.md", &"x".repeat(limits::PLAN_BYTES + 1));

    for (request, expected) in [
        (DoubtRequest::prompt(" \n"), "empty"),
        (DoubtRequest::prompt("x".repeat(limits::PLAN_BYTES + 1)), "1 MiB"),
        (plan_with(|r| r.context = "x".repeat(limits::CONTEXT_BYTES + 1)), "32 MiB"),
        (DoubtRequest::plan_file("long.md"), "1 MiB"),
        (DoubtRequest::plan_file("absent.md"), "`plan_path`: absent.md cannot be read"),
        (DoubtRequest::plan_file("src"), "is not a file"),
        (DoubtRequest::plan_file(".env"), "may hold secrets"),
        (DoubtRequest::plan_file(outside), "outside this server's root"),
        (DoubtRequest::plan_file("../elsewhere/plan.md"), "outside this server's root"),
        (plan_with(|r| r.root = Some("../elsewhere".into())), "outside this server's root"),
        (plan_with(|r| r.root = Some("src/http.rs".into())), "is not a folder"),
        (plan_with(|r| r.engine = Some(Engine::OpenAiCompatible)), "set DESCARTES_BASE_URL"),
    ] {
        assert_says(descartes.doubt(request, &Caller::mcp()).await.unwrap_err(), expected);
    }
    assert!(!project.store_file().exists());
}

#[tokio::test]
async fn an_agent_may_name_a_plan_in_the_root_or_in_the_plans_folder() {
    let project = Project::new();
    project.write("repo/docs/plan.md", PLAN);
    project.write("user/.claude/plans/retries.md", PLAN);
    for path in ["docs/plan.md", "~/.claude/plans/retries.md"] {
        let outcome = project.start().doubt(DoubtRequest::plan_file(path), &Caller::mcp()).await;
        assert_eq!(outcome.unwrap().original_plan(), PLAN);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_link_does_not_lead_an_agent_out_of_the_root() {
    let project = Project::new();
    let outside = project.write("elsewhere/plan.md", PLAN);
    std::os::unix::fs::symlink(outside, project.path("repo/plan.md")).unwrap();
    let refused = project.start().doubt(DoubtRequest::plan_file("plan.md"), &Caller::mcp()).await;
    assert_says(refused.unwrap_err(), "outside this server's root");
}

#[tokio::test]
async fn a_server_does_not_step_a_run_on_another_repository() {
    let project = Project::new();
    let first = begin(&project.start()).await;
    let confined = Descartes::new(project.settings(&[("DESCARTES_ROOT", "none")]));
    let refused = confined.step(first.run_id(), vec![], &Caller::mcp()).await;
    assert_says(refused.unwrap_err(), "DESCARTES_ROOT");
}

#[tokio::test]
async fn one_bad_reply_keeps_every_reply_of_the_call_out() {
    let project = Project::new();
    let descartes = project.start();
    let first = begin(&descartes).await;
    let task = first.tasks()[0].id();
    let good = TaskReply::new(task, refutation());

    for (replies, expected) in [
        (vec![good.clone(), TaskReply::new(RequestId(999), no_doubts())], "`replies[1].task`"),
        (vec![good.clone(), good.clone()], "`replies[1].task`"),
        (vec![TaskReply::new(task, json!({"doubts": 7}))], "`replies[0].reply.doubts`"),
        (vec![TaskReply::new(task, r#"{"doubts": ["#)], "`replies[0].reply"),
        (vec![TaskReply::new(task, "x".repeat(limits::REPLY_BYTES + 1))], "4 MiB"),
    ] {
        let error = descartes.step(first.run_id(), replies, &Caller::mcp()).await.unwrap_err();
        assert_says(error, expected);
        let after = descartes.step(first.run_id(), vec![], &Caller::mcp()).await.unwrap();
        assert_eq!((after.tasks(), after.report()), (first.tasks(), first.report()));
    }
    descartes.step(first.run_id(), vec![good], &Caller::mcp()).await.unwrap();
}

#[test]
fn replies_of_the_wrong_shape_name_the_field() {
    for (replies, field) in [
        (json!(7), "`replies`"),
        (json!("[{"), "`replies`"),
        (json!([[]]), "`replies[0]`"),
        (json!([{"reply": {}}]), "`replies[0].task`"),
        (json!([{"task": 1, "reply": {}}, {"task": -1, "reply": {}}]), "`replies[1].task`"),
        (json!([{"task": 1}]), "`replies[0].reply`"),
    ] {
        assert_says(TaskReply::list_from_json(replies).unwrap_err(), field);
    }
}

#[tokio::test]
async fn an_unknown_run_is_named() {
    let project = Project::new();
    let descartes = project.start();
    let unknown: RunId = "rnosuchrun".parse().unwrap();

    assert_says(descartes.report(&unknown).await.unwrap_err(), "no run \"rnosuchrun\"");
    assert!(!project.store_file().exists());
    begin(&descartes).await;
    assert_says(descartes.step(&unknown, vec![], &Caller::mcp()).await.unwrap_err(), "no run");
    assert_says("../run".parse::<RunId>().unwrap_err(), "no run");
}
