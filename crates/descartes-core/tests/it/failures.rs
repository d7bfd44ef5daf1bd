//! Failure is never approval.

use descartes_core::{Brief, Failure, Inquiry, Reply, Status, Stop, TaskKind};
use serde_json::json;

use crate::world::*;

#[test]
fn unusable_replies_are_asked_for_twice_and_then_stop_the_run() {
    for reply in
        ["", "All looks fine to me.", r#"{"doubts": ["#, "[]", "{}", r#"Say {"doubts": []} if so."#]
    {
        let mut calls = 0;
        let report = Inquiry::new(Brief::plan(PLAN)).unwrap().run(&Repo::new(), |_, _| {
            calls += 1;
            Ok::<_, String>(reply.to_owned())
        });
        assert_eq!((calls, report.stop, report.passes_used), (2, Some(Stop::Failed), 0), "{reply}");
        assert_eq!(report.engine, "template-fallback");
        assert!(report.note.contains("try another model") && !report.verdict().proceed);
    }
}

#[test]
fn a_retry_takes_up_what_failed() {
    let mut run = Run::model();
    run.raise([doubt("code", "there are retries")]).fail(TaskKind::Prune, "HTTP 429");
    let report = run
        .fail(TaskKind::Judge, "HTTP 500")
        .fail(TaskKind::Raise, "HTTP 401: check the key")
        .finished();
    assert_eq!(
        (report.doubt_log[0].status, report.doubt_log[0].resolution.as_str()),
        (Status::Unknown, "Judging failed: HTTP 500")
    );
    assert!(
        report.note.contains("HTTP 401: check the key")
            && report.warnings[0].contains("every doubt was kept")
    );

    assert!(run.inquiry.retry());
    assert!(run.judge(&answer("CONFIRMED", true_quote())).raise([]).finished().verdict().proceed);
    assert!(!run.inquiry.retry());
}

#[test]
fn a_doubt_that_the_judge_leaves_out_stays_open() {
    let none = json!({"answers": []});
    let mut run = Run::model();
    run.raise([doubt("code", "there are retries")]).keep_all();
    let report =
        run.reply(TaskKind::Judge, none.clone()).reply(TaskKind::Judge, none).raise([]).finished();
    assert_eq!((report.open_doubts, report.verdict().proceed), (1, false));
}

#[test]
fn a_check_that_cannot_run_stops_the_run() {
    let mut inquiry = Inquiry::new(Brief::plan(PLAN)).unwrap();
    inquiry
        .handle_reply(inquiry.pending()[0].id(), &Reply::Failed(Failure::new("the root is gone")))
        .unwrap();
    assert_eq!(inquiry.report().stop, Some(Stop::Failed));
}
