//! Questions, and the user's answers.

use descartes_core::{
    Audience, Brief, Decision, DecisionError, DoubtId, Status, Stop, TaskKind, Via,
};
use serde_json::json;

use crate::world::*;

#[test]
fn an_answer_revises_the_plan_which_is_doubted_once_more() {
    let choice = with(
        doubt("user", "the log table can go"),
        json!({"options": ["Delete it", "Archive it"]}),
    );
    let mut run = Run::agent();
    let id = run.raise([choice]).raise([]).finished().questions[0].id;
    let typo = run.inquiry.handle_decisions(&[Decision::new(id, "e", Via::Relayed)]);
    assert_eq!(typo, Err(DecisionError::NoSuchOption(id, 'E')));
    run.inquiry.handle_decisions(&[Decision::new(id, "B", Via::Relayed)]).unwrap();
    assert!(!run.report().verdict().proceed);
    assert_eq!(run.shown(TaskKind::Revise)["findings"][0]["resolution"], "Archive it");

    let edits = json!({"edits": [{"find": "Delete", "replace": "Archive", "because": [id]}]});
    let report = run.reply(TaskKind::Revise, edits).raise([]).finished();
    let entry = &report.doubt_log[0];
    assert_eq!(
        (entry.status, entry.source.as_deref(), entry.via),
        (Status::Answered, Some("user"), Some(Via::Relayed))
    );
    assert!(
        report.plan.contains("2. Archive the old") && report.plan.contains("can go? → Archive it]")
    );
    assert_eq!((report.passes_used, report.verdict().proceed), (3, true));
}

#[test]
fn answers_are_taken_all_or_none() {
    let mut run = Run::agent();
    let before =
        run.raise([doubt("user", "a"), answered("CONFIRMED", "retries")]).raise([]).finished();
    let (open, settled) = (before.doubt_log[0].id, before.doubt_log[1].id);
    let bad = [
        (DoubtId(0), "yes", DecisionError::Unknown(DoubtId(0))),
        (settled, "yes", DecisionError::Closed(settled, Status::Confirmed)),
        (DoubtId(1), "yes", DecisionError::SetAside(DoubtId(1))),
        (open, " ", DecisionError::Empty(open)),
        (open, "no", DecisionError::Repeated(open)),
    ];
    for (id, text, error) in bad {
        let decisions =
            [Decision::new(open, "yes", Via::Direct), Decision::new(id, text, Via::Direct)];
        assert_eq!(run.inquiry.handle_decisions(&decisions), Err(error));
        assert_eq!(run.finished(), before);
    }
}

#[test]
fn accepting_the_risk_of_the_overflow_lifts_a_budget_stop() {
    let mut run = Run::new(for_agent(PLAN).budget(1), Repo::new());
    let report = run.raise([answered("CONFIRMED", "retries"), doubt("code", "more")]).finished();
    assert_eq!(report.stop, Some(Stop::Budget));
    run.inquiry
        .handle_decisions(&[Decision::accept_risk(
            report.unexamined[0].id,
            "it is minor",
            Via::Direct,
        )])
        .unwrap();
    let report = run.raise([]).finished();
    assert_eq!(
        (report.doubt_log[1].resolution.as_str(), report.verdict().proceed),
        ("Risk accepted: it is minor", true)
    );
}

#[test]
fn with_no_model_a_decision_is_written_into_the_block() {
    let mut run =
        Run::new(Brief::plan(PLAN).engine("template-fallback", Audience::Nobody), Repo::new());
    let id = run.finished().questions[0].id;
    run.inquiry.handle_decisions(&[Decision::new(id, "Restore the backup", Via::Direct)]).unwrap();
    assert!(run.finished().plan.contains("→ Restore the backup]"));
}

#[test]
fn five_of_thirty_are_asked_with_the_hardest_to_undo_and_most_shared_first() {
    let mut doubts: Vec<_> = (0..26).map(|n| doubt("user", &format!("q{n}"))).collect();
    doubts.extend(
        ["mail alerts are sent", "mail alerts are batched"].map(|claim| doubt("user", claim)),
    );
    doubts.push(with(doubt("user", "irreversible"), json!({"operator": "reversibility"})));
    doubts.push(with(doubt("user", "weighty"), json!({"impact": "high"})));
    let report = Run::agent().raise(doubts).raise([]).finished();
    let asked = report.questions.iter().map(|it| it.question.trim_start_matches("Is it so that "));
    assert_eq!(
        Vec::from_iter(asked),
        ["weighty?", "irreversible?", "mail alerts are sent?", "mail alerts are batched?", "q0?"]
    );
    assert_eq!((report.open_doubts, report.needs_user.len()), (30, 30));
}

#[test]
fn an_answer_reaches_the_reviser_whole_and_a_failure_there_stops_the_run() {
    let long = format!("{} Never public.", "Archive it. ".repeat(200));
    let mut run = Run::agent();
    let id =
        run.raise([doubt("user", "the log table can go")]).raise([]).finished().questions[0].id;
    run.inquiry.handle_decisions(&[Decision::new(id, &long, Via::Direct)]).unwrap();
    assert_eq!(run.fail(TaskKind::Revise, "HTTP 400").finished().stop, Some(Stop::Failed));
    assert!(run.inquiry.retry());
    assert_eq!(run.shown(TaskKind::Revise)["findings"][0]["resolution"], long);
}
