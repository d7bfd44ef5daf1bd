//! How replies are read, and refused.

use descartes_core::{Reply, ReplyError, RequestId, Status, TaskKind};
use serde_json::json;

use crate::world::*;

#[track_caller]
fn check_refused(reply: impl ToString, expected: &str) {
    let mut run = Run::agent();
    let (id, before) = (run.task(TaskKind::Raise).id(), run.report());
    let error =
        run.inquiry.handle_reply(id, &Reply::Model(reply.to_string())).unwrap_err().to_string();
    assert!(error.starts_with(expected), "{error}");
    assert_eq!((run.task(TaskKind::Raise).id(), run.report()), (id, before));
}

#[test]
fn a_malformed_reply_names_its_field_and_changes_nothing() {
    let one = |more| json!({"doubts": [doubt("code", "a"), with(doubt("code", "b"), more)]});
    check_refused(json!({"doubts": null}), "`reply`: missing field `doubts`");
    check_refused(
        json!({"doubts": [], "follow_ups": [doubt("user", "a")]}),
        "`follow_ups`: holds doubts",
    );
    check_refused(
        one(json!({"answer": {"status": "UNKNOWN", "followups": [doubt("user", "c")]}})),
        "`followups`: holds",
    );
    check_refused(json!({"doubts": "["}), "`reply.doubts`: invalid type");
    check_refused(one(json!({"claim": " "})), "`reply.doubts[1].claim`: must not be empty");
    check_refused(one(json!({"operator": "hunch"})), "`reply.doubts[1].operator`: unknown variant");
    check_refused(
        one(json!({"answer": {"status": "ANSWERED"}})),
        "`reply.doubts[1].answer.status`",
    );
    check_refused(
        one(json!({"answer": answer("REFUTED", json!({"search": "x"}))})),
        "`reply.doubts[1].answer.citations[0]`: missing field `count`",
    );
    check_refused(
        format!(r#"{{"doubts": [], "x": "{}"}}"#, "x".repeat(4 << 20)),
        "`reply`: has 4194327 bytes",
    );
    for depth in [64, 5000] {
        let nested =
            format!(r#"{{"doubts": [], "x": {}{}}}"#, "[".repeat(depth), "]".repeat(depth));
        check_refused(nested, "`reply`: is nested more than 64");
    }
}

#[test]
fn stale_and_unknown_replies_are_told_apart() {
    let mut run = Run::agent();
    let id = run.task(TaskKind::Raise).id();
    let reply = Reply::Model(r#"{"doubts": []}"#.into());
    assert_eq!(
        run.inquiry.handle_reply(id, &Reply::Checked(Vec::new())),
        Err(ReplyError::WrongKind(id))
    );
    run.inquiry.handle_reply(id, &reply).unwrap();
    assert_eq!(run.inquiry.handle_reply(id, &reply), Err(ReplyError::Stale(id)));
    assert_eq!(
        run.inquiry.handle_reply(RequestId(99), &reply),
        Err(ReplyError::Unknown(RequestId(99)))
    );
}

#[test]
fn spelling_is_forgiven() {
    let citation = json!({"search": "MAX_RETRIES", "count": "2", "in": null});
    let answer = json!({"status": "confirmed", "citations": json!([citation]).to_string()});
    let loose = json!({"operator": "Edge case", "kind": "CODE", "search": "retry", "answer": answer.to_string()});
    let reply = json!({"doubts": [with(doubt("code", "retries have a cap"), loose)]});
    let mut run = Run::agent();
    let id = run.task(TaskKind::Raise).id();
    run.inquiry.handle_reply(id, &Reply::Model(format!("Here:\n```json\n{reply}\n```\n"))).unwrap();
    assert_eq!(run.entry("retries have a cap").status, Status::Confirmed);
}

#[test]
fn an_answer_to_a_doubt_that_was_not_asked_is_refused() {
    let mut run = Run::agent();
    let task = run.raise([doubt("code", "retries")]).task(TaskKind::Judge);
    let error = task.validate(r#"{"answers": [{"id": 77, "status": "UNKNOWN"}]}"#).unwrap_err();
    assert!(error.to_string().starts_with("`reply.answers[0].id`: must be one of"), "{error}");
}
