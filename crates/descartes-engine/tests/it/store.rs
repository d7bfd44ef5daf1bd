//! What the store keeps, and what it refuses to touch.

use std::fs;

use descartes_engine::{Caller, Descartes, DoubtRequest, Error, StoreError};
use serde_json::json;

use crate::support::*;

/// Starts a run on a store that must refuse it, and must be left byte for byte as it was.
async fn refusal(project: &Project) -> StoreError {
    let before = fs::read(project.store_file()).unwrap();
    let refused = project.start().doubt(DoubtRequest::plan(PLAN), &Caller::mcp()).await;
    assert!(fs::read(project.store_file()).unwrap() == before, "the store was changed");
    match refused {
        Err(Error::Store(error)) => error,
        other => panic!("expected a store error, got {other:?}"),
    }
}

#[tokio::test]
async fn a_damaged_foreign_or_newer_store_is_left_alone() {
    let damaged = Project::new();
    damaged.write("data/descartes.db", &"not a database ".repeat(100));
    assert!(matches!(refusal(&damaged).await, StoreError::Damaged { .. }));

    let foreign = Project::new();
    foreign.write("data/descartes.db", "");
    foreign.database().execute_batch("CREATE TABLE recipes (name)").unwrap();
    assert!(matches!(refusal(&foreign).await, StoreError::Damaged { .. }));

    let newer = Project::new();
    let running = newer.start();
    let first = begin(&running).await;
    newer.database().execute_batch("PRAGMA user_version = 99; PRAGMA wal_checkpoint").unwrap();
    assert!(matches!(refusal(&newer).await, StoreError::Newer { format: 99, .. }));
    let stepped = running.step(first.run_id(), vec![], &Caller::mcp()).await;
    assert!(matches!(stepped, Err(Error::Store(StoreError::Newer { .. }))));
}

#[tokio::test]
async fn a_run_from_another_version_opens_if_it_was_finished() {
    let project = Project::new();
    let descartes = project.start();
    let unfinished = begin(&descartes).await;
    let raised = step(&descartes, &begin(&descartes).await, refutation()).await;
    let finished = finish(&descartes, raised).await;
    project.database().execute_batch("UPDATE runs SET replay_version = 9999").unwrap();

    let opened = descartes.report(finished.run_id()).await.unwrap();
    let mut report = opened.report().clone();
    assert!(report.warnings.pop().unwrap().contains("as it was stored"));
    assert_eq!((&report, opened.original_plan()), (finished.report(), PLAN));
    assert!(matches!(descartes.report(unfinished.run_id()).await, Err(Error::CannotResume(_))));
}

#[tokio::test]
async fn findings_come_from_replay_and_not_from_the_stored_report() {
    let project = Project::new();
    let descartes = project.start();
    let approved = finish(&descartes, begin(&descartes).await).await;
    let reply = json!({"doubts": [preference("the old logs")]});
    let blocked = finish(&descartes, step(&descartes, &begin(&descartes).await, reply).await).await;

    let approval = json!(approved.report()).to_string();
    project.database().execute("UPDATE runs SET report = ?", [approval]).unwrap();
    assert!(!descartes.verdict(blocked.run_id()).await.unwrap().proceed);
}

#[tokio::test]
async fn a_context_is_kept_once_and_compressed() {
    let project = Project::new();
    let descartes = project.start();
    let mut request = DoubtRequest::plan(PLAN);
    request.context = "Nothing of note.\n".repeat(20_000) + "const MAX_RETRIES: u32 = 3;\n";
    let mut reply = refutation();
    reply["doubts"][0]["answer"]["citations"][0]["source"] = "context".into();

    for _ in 0..2 {
        let first = descartes.doubt(request.clone(), &Caller::mcp()).await.unwrap();
        let raised = step(&descartes, &first, reply.clone()).await;
        assert_eq!(raised.report().doubt_log[0].source.as_deref(), Some("context:20001"));
    }
    let query =
        "SELECT count(*), sum(length(body)) + (SELECT sum(length(json)) FROM inputs) FROM texts";
    let (texts, bytes): (u32, u32) =
        project.database().query_row(query, [], |row| row.try_into()).unwrap();
    assert_eq!(texts, 1);
    assert!((bytes as usize) < request.context.len() / 10, "{bytes} bytes are stored");
}

#[tokio::test]
async fn many_may_create_the_store_at_once() {
    let project = Project::new();
    let mut starters = tokio::task::JoinSet::new();
    for _ in 0..8 {
        let descartes = project.start();
        starters.spawn(async move { finish(&descartes, begin(&descartes).await).await });
    }
    assert!(starters.join_all().await.iter().all(|outcome| outcome.verdict().proceed));
    assert_eq!(fs::read_dir(project.path("data/leases")).unwrap().count(), 0);
}

#[cfg(unix)]
#[tokio::test]
async fn the_store_appears_on_first_use_and_only_its_owner_can_read_it() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new();
    let descartes = project.start();
    assert!(!project.path("data").exists());
    begin(&descartes).await;

    let inside = fs::read_dir(project.path("data")).unwrap().map(|entry| entry.unwrap().path());
    for path in inside.chain([project.path("data")]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[tokio::test]
async fn a_home_that_cannot_be_written_names_the_setting() {
    let project = Project::new();
    let file = project.write("occupied", "").display().to_string();
    let descartes = Descartes::new(project.settings(&[("DESCARTES_HOME", &file)]));
    let error = descartes.doubt(DoubtRequest::plan(PLAN), &Caller::mcp()).await.unwrap_err();
    assert!(error.to_string().contains("set DESCARTES_HOME"), "{error}");
}
