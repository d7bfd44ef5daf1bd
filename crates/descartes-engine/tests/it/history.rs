//! Stored runs: listing, deleting, clearing and rechecking.

use std::fs;

use descartes_engine::{Caller, Descartes, DoubtRequest, Error, Forget, RUN_DAYS};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn runs_are_listed_newest_first_and_by_repository() {
    let project = Project::new();
    let descartes = project.start();
    let approved = approve(&descartes).await;
    let blocked = ask(&descartes, preferences(2)).await;
    let unfinished = begin(&descartes).await;
    begin(&Descartes::new(project.settings(&[("DESCARTES_ROOT", "none")]))).await;

    let runs = descartes.runs(None).await.unwrap();
    let seen = runs.iter().map(|run| (&run.run_id, run.finished, run.proceed, run.open_doubts));
    let expected = [
        (unfinished.run_id(), false, false, None),
        (blocked.run_id(), true, false, Some(2)),
        (approved.run_id(), true, true, Some(0)),
    ];
    assert_eq!(Vec::from_iter(seen), expected);
    assert_eq!((&*runs[0].title, runs[0].started.len()), ("Retries", "2026-01-31T09:30:00Z".len()));
    assert_eq!(descartes.all_runs().await.unwrap().len(), 4);
}

#[tokio::test]
async fn asking_creates_no_store() {
    let project = Project::new();
    let descartes = project.start();
    assert_eq!(descartes.all_runs().await.unwrap(), []);
    assert!(descartes.memory(None).await.unwrap().entries.is_empty());
    assert_eq!(descartes.forget(None, Forget::Everything).await.unwrap(), 0);
    assert!(descartes.recheck(None, None).await.is_err());
    assert!(!project.path("data").exists());
}

#[tokio::test]
async fn deleting_takes_a_run_whole_and_leaves_the_others() {
    let project = Project::new();
    let descartes = project.start();
    let mut request = DoubtRequest::plan("Rename the confidential prototype.");
    request.context = "Only this run has this context.".into();
    let doomed = descartes.doubt(request, &Caller::mcp()).await.unwrap().run_id().clone();
    let kept = approve(&descartes).await;
    let texts = || -> u32 {
        project.database().query_row("SELECT count(*) FROM texts", [], |row| row.get(0)).unwrap()
    };
    let before = texts();

    let refused = descartes.delete_runs(&[doomed.clone(), "rnosuchrun".parse().unwrap()]).await;
    assert!(matches!(refused, Err(Error::UnknownRun(id)) if id == "rnosuchrun"));
    descartes.delete_runs(std::slice::from_ref(&doomed)).await.unwrap();

    assert!(matches!(descartes.report(&doomed).await, Err(Error::UnknownRun(_))));
    assert!(descartes.verdict(kept.run_id()).await.unwrap().proceed);
    assert_eq!(texts(), before - 1);
    project.database().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    let bytes = fs::read(project.store_file()).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains("confidential"));
}

#[tokio::test]
async fn a_new_run_clears_old_ones_but_not_what_they_learned() {
    let project = Project::new();
    let descartes = project.start();
    let old = ask(&descartes, preferences(1)).await;
    descartes.answer(old.run_id(), vec![], true, &Caller::mcp()).await.unwrap();
    let recent = begin(&descartes).await;
    for (run, days) in [(&old, RUN_DAYS + 1), (&recent, RUN_DAYS - 1)] {
        let age = "UPDATE runs SET created = 0, updated = updated - ? * 86400 WHERE id = ?";
        project.database().execute(age, (days, run.run_id().as_str())).unwrap();
    }
    project.database().execute_batch("UPDATE memos SET learned = 0").unwrap();

    let new = begin(&descartes).await;
    let left = descartes.runs(None).await.unwrap();
    assert_eq!(Vec::from_iter(left.iter().map(|run| &run.run_id)), [new.run_id(), recent.run_id()]);
    assert_eq!(descartes.memory(None).await.unwrap().decisions().count(), 1);
}

#[tokio::test]
async fn an_approval_goes_stale_when_a_cited_line_changes_but_not_when_it_moves() {
    let project = Project::new();
    let descartes = project.start();
    begin(&descartes).await;
    let run = approve(&descartes).await;

    project.write("repo/src/http.rs", "use std::io;\n\n\nconst MAX_RETRIES: u32 = 3;\n");
    let moved = descartes.recheck(None, None).await.unwrap();
    assert_eq!((&moved.run_id, moved.checked, moved.holds()), (run.run_id(), 1, true));
    assert!(descartes.verdict(run.run_id()).await.unwrap().proceed);

    project.write("repo/src/http.rs", "const MAX_RETRIES: u32 = 30;\n");
    for replay_version in [descartes_core::REPLAY_VERSION, 9999] {
        project.database().execute("UPDATE runs SET replay_version = ?", [replay_version]).unwrap();
        let changed = descartes.recheck(Some(run.run_id()), None).await.unwrap();
        assert_eq!(Vec::from_iter(changed.lapses.iter().map(|it| &it.location)), ["src/http.rs:2"]);
        let verdict = descartes.verdict_of(&run.to_json()).await.unwrap();
        assert!(!verdict.proceed && verdict.blocking_questions[0].contains("stale"), "{verdict:?}");
    }
}

#[tokio::test]
async fn an_approval_whose_repository_is_gone_does_not_proceed() {
    let project = Project::new();
    let run = approve(&project.start()).await;
    fs::remove_dir_all(project.path("repo")).unwrap();
    let descartes = Descartes::new(project.settings(&[("DESCARTES_ROOT", "none")]));
    assert!(descartes.recheck(Some(run.run_id()), None).await.is_err());
    let verdict = descartes.verdict(run.run_id()).await.unwrap();
    assert!(verdict.blocking_questions[0].contains("could not be rechecked"), "{verdict:?}");
}

#[tokio::test]
async fn receipts_from_the_context_are_passed_over() {
    const LOG: &str = "The client gave up after three retries.";
    let project = Project::new();
    let descartes = project.start();
    let mut request = DoubtRequest::plan(PLAN);
    request.context = LOG.into();
    let begun = descartes.doubt(request, &Caller::mcp()).await.unwrap();
    let mut reply = refutation();
    let citations = reply["doubts"][0]["answer"]["citations"].as_array_mut().unwrap();
    citations.push(json!({"source": "context", "quote": LOG}));
    citations.push(json!({"search": "gave up", "in": "context", "count": 1}));
    finish(&descartes, step(&descartes, &begun, reply).await).await;

    let recheck = descartes.recheck(None, None).await.unwrap();
    assert_eq!((recheck.checked, recheck.passed_over, recheck.holds()), (1, 2, true));
}
