//! Passes, the ceiling, the budget, depth and pruning.

use descartes_core::{Audience, Brief, BriefError, Inquiry, Status, Stop, TaskKind};
use serde_json::{Value, json};

use crate::world::*;

fn after_passes_of_new_doubts(passes: u32, brief: Brief) -> (u32, Option<Stop>, bool) {
    let mut run = Run::new(brief, Repo::new());
    let mut pass = 0;
    while !run.tasks().is_empty() {
        pass += 1;
        let new =
            with(doubt("code", &format!("retry rule {pass} holds")), json!({"impact": "high"}));
        if pass <= passes {
            run.raise([new]).keep_all().judge(&answer("CONFIRMED", true_quote()));
        } else {
            run.raise([]);
        }
    }
    let report = run.finished();
    assert_eq!(report.converged, report.stop == Some(Stop::Converged));
    (report.passes_used, report.stop, report.verdict().proceed)
}

#[test]
fn d_passes_of_new_doubts_take_one_more_to_converge() {
    for (passes, used) in [(0, 1), (3, 4), (11, 12), (19, 20)] {
        assert_eq!(
            after_passes_of_new_doubts(passes, Brief::plan(PLAN)),
            (used, Some(Stop::Converged), true)
        );
    }
}

#[test]
fn endless_doubts_stop_at_the_ceiling() {
    for (asked, used) in [(20, 20), (0, 20), (99, 20), (2, 2)] {
        let brief = Brief::plan(PLAN).max_passes(asked);
        assert_eq!(after_passes_of_new_doubts(40, brief), (used, Some(Stop::Ceiling), false));
    }
}

#[test]
fn a_sound_plan_comes_back_byte_for_byte_and_the_note_says_nothing_was_judged() {
    let plan = "# Plan  \r\n\r\n- one\t\r\n- two";
    let report = Run::new(Brief::prompt(plan), Repo::new()).raise([]).finished();
    assert_eq!(report.plan, plan);
    assert_eq!(report.note, "Converged in 1 pass. Nothing was judged against evidence.");
}

#[test]
fn a_task_is_drafted_from_evidence_and_the_draft_is_doubted() {
    let mut run = Run::new(Brief::prompt("Log the retries of fetch"), Repo::new());
    assert_eq!(run.shown(TaskKind::Draft)["evidence"][0]["source"], "src/http.rs");
    run.reply(TaskKind::Draft, json!({"plan": "1. Log.\n2. Test."}));
    assert_eq!(run.shown(TaskKind::Raise)["plan"], "1. Log.\n2. Test.");
}

#[test]
fn an_empty_or_huge_plan_is_refused() {
    let error = |text: String| Inquiry::new(Brief::plan(text)).unwrap_err();
    assert_eq!(error("\u{feff} \n".into()), BriefError::Empty);
    assert_eq!(error("x".repeat((1 << 20) + 1)), BriefError::TooLarge((1 << 20) + 1));
}

#[test]
fn doubts_past_the_budget_are_unexamined_and_block() {
    let doubts = (0..70).map(|n| answered("CONFIRMED", &format!("retry rule {n} holds")));
    let report = Run::agent().raise(doubts).finished();
    assert_eq!(
        (report.doubt_log.len(), report.unexamined.len(), report.stop),
        (64, 6, Some(Stop::Budget))
    );
    assert_eq!(
        report.verdict().blocking_questions,
        ["The budget left 6 doubts unexamined: answer them, raise the budget or split the plan."]
    );
}

fn with_follow_ups(claim: &str, follow_ups: Vec<Value>) -> Value {
    let answer = with(answer("CONFIRMED", true_quote()), json!({"follow_ups": follow_ups}));
    with(doubt("code", claim), json!({"answer": answer}))
}

#[test]
fn the_budget_goes_by_impact_and_then_in_turns_over_parents() {
    let leaf = |claim| answered("CONFIRMED", claim);
    let urgent = with(leaf("retry c2"), json!({"impact": "high"}));
    let mut run = Run::new(for_agent(PLAN).budget(6), Repo::new());
    run.raise([
        with_follow_ups("retry a", vec![leaf("retry a1"), leaf("retry a2")]),
        with_follow_ups("retry b", vec![leaf("retry b1"), leaf("retry b2")]),
        with_follow_ups("retry c", vec![leaf("retry c1"), urgent]),
    ]);
    let left: Vec<String> = run.finished().unexamined.into_iter().map(|it| it.claim).collect();
    assert_eq!(left, ["retry a2", "retry b2", "retry c1"]);
}

#[test]
fn follow_ups_stop_at_the_depth_limit() {
    let chain = (0..5).rev().fold(answered("CONFIRMED", "retry 5"), |child, n| {
        with_follow_ups(&format!("retry {n}"), vec![child])
    });
    let report = Run::agent().raise([chain]).raise([]).finished();
    assert_eq!(report.max_depth_reached, 3);
    assert_eq!(report.doubt_tree[0].children[0].children[0].children[0].entry.claim, "retry 3");
    assert_eq!(report.pruned.iter().filter(|it| it.claim.starts_with("retry")).count(), 2);
}

#[test]
fn only_the_whole_claim_makes_a_duplicate() {
    let stem = "retries ".repeat(20);
    let claims = [
        format!("{stem}< 3"),
        format!("{stem}> 3"),
        format!("`{}` > 3.", stem.trim().to_uppercase()),
    ];
    let report =
        Run::agent().raise(claims.iter().map(|claim| answered("CONFIRMED", claim))).report();
    assert_eq!(
        Vec::from_iter(report.doubt_log.iter().map(|it| &it.claim)),
        [&claims[0], &claims[1]]
    );
    assert_eq!(
        report.pruned.last().unwrap().why,
        format!("It repeats doubt {}.", report.doubt_log[1].id)
    );
}

#[test]
fn from_the_third_pass_a_minor_doubt_does_not_count() {
    let minor = |claim| with(answered("CONFIRMED", claim), json!({"impact": "medium"}));
    let report = Run::agent()
        .raise([minor("retry 1")])
        .raise([minor("retry 2")])
        .raise([minor("retry 3")])
        .finished();
    assert_eq!((report.passes_used, report.converged, report.doubt_log.len()), (3, true, 2));
}

#[test]
fn prune_drops_a_high_impact_doubt_only_as_a_duplicate_of_one_that_stays() {
    let high = |claim| with(doubt("user", claim), json!({"impact": "high"}));
    let mut run = Run::model();
    run.raise([
        high("alerts go by mail"),
        high("mail carries alerts"),
        high("logs are kept"),
        doubt("user", "tabs"),
    ]);
    let shown = run.shown(TaskKind::Prune);
    let id = |n: usize| &shown["doubts"][n]["id"];
    let drop = json!([
        {"id": id(0), "why": "", "duplicate_of": id(1)},
        {"id": id(1), "why": "", "duplicate_of": id(0)},
        {"id": id(2), "why": "idle"},
        {"id": id(3), "why": "style"},
    ]);
    let log = run.reply(TaskKind::Prune, json!({"drop": drop})).report().doubt_log;
    assert_eq!(
        Vec::from_iter(log.iter().map(|it| it.claim.as_str())),
        ["mail carries alerts", "logs are kept"]
    );
}

#[test]
fn pruning_a_duplicate_leaves_the_claim_with_the_doubt_that_stays() {
    let mail = with(doubt("user", "alerts go by mail"), json!({"impact": "high"}));
    let mut run = Run::model();
    run.raise([mail.clone(), doubt("user", "tabs")]).keep_all();
    let first = run.entry("alerts go by mail").id;
    run.raise([with(doubt("user", "tabs"), json!({"follow_ups": [mail]})), doubt("user", "logs")]);
    let shown = run.shown(TaskKind::Prune);
    let is_copy = |it: &&Value| it["claim"] == mail["claim"];
    let copy = &shown["doubts"].as_array().unwrap().iter().find(is_copy).unwrap()["id"];
    run.reply(TaskKind::Prune, json!({"drop": [{"id": copy, "why": "", "duplicate_of": first}]}));
    assert_eq!(run.raise([mail]).finished().open_doubts, 3);
}

#[test]
fn template_questions_stand_until_a_model_raises() {
    let mut run = Run::agent();
    let floor = run.report();
    assert_eq!(floor.engine, "template-fallback");
    assert!(
        floor.needs_user[0]
            .starts_with("\"Delete the old log table after the deploy\" may be hard to undo")
    );
    assert!(floor.doubt_log.iter().all(|entry| entry.status == Status::NeedsHuman));

    let report = run.raise([]).finished();
    assert_eq!(
        (report.engine.as_str(), report.pruned.len()),
        ("host-agent", floor.doubt_log.len())
    );
}

#[test]
fn with_no_model_the_run_finishes_and_does_not_proceed() {
    let brief =
        Brief::prompt("Speed up `src/gone.rs`").engine("template-fallback", Audience::Nobody);
    let report = Run::new(brief, Repo::new()).finished();
    assert_eq!(report.stop, None);
    assert!(
        report
            .verdict()
            .blocking_questions
            .contains(&"Refuted, and still in the plan: `src/gone.rs` exists.".into())
    );
}
