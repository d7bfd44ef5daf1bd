//! The vote.

use descartes_core::{Audience, Brief, Status, Stop, TaskKind};
use serde_json::{Value, json};

use crate::world::*;

const CLAIM: &str = "fetch makes 3 retries";

fn panel() -> Run {
    let members = Audience::Models(["ash", "elm", "oak"].map(String::from).into());
    Run::new(Brief::plan(PLAN).engine("panel", members), Repo::new())
}

fn at_the_vote() -> Run {
    let mut run = panel();
    run.raise([answered("CONFIRMED", CLAIM)]).raise([doubt("code", CLAIM)]).raise([]).keep_all();
    run
}

fn shown(status: &str) -> Value {
    answer(status, true_quote())
}

#[test]
fn a_majority_with_receipts_settles() {
    let mut run = at_the_vote();
    run.judge(&shown("CONFIRMED")).fail(TaskKind::Judge, "HTTP 500").judge(&shown("CONFIRMED"));
    assert_eq!(run.entry(CLAIM).status, Status::Confirmed);
    assert_eq!(run.report().warnings, ["Panel member elm failed: HTTP 500"]);
}

#[test]
fn agreement_without_receipts_settles_nothing() {
    let bare = json!({"status": "CONFIRMED"});
    let mut run = at_the_vote();
    for _ in 0..2 {
        run.judge(&shown("CONFIRMED")).judge(&bare).judge(&bare);
    }
    assert_eq!(run.entry(CLAIM).status, Status::NeedsHuman);
}

#[test]
fn any_split_goes_to_the_user_with_each_side() {
    let mut run = at_the_vote();
    let report =
        run.judge(&shown("CONFIRMED")).judge(&shown("CONFIRMED")).judge(&shown("REFUTED")).report();
    let sides = report.questions[0]
        .sides
        .iter()
        .map(|side| (side.member.as_str(), side.said, side.receipts.len()));
    assert_eq!(
        Vec::from_iter(sides),
        [("ash", Status::Confirmed, 1), ("elm", Status::Confirmed, 1), ("oak", Status::Refuted, 1)]
    );
}

#[test]
fn one_member_of_three_neither_settles_nor_converges() {
    let mut run = at_the_vote();
    run.judge(&shown("CONFIRMED")).fail(TaskKind::Judge, "404").fail(TaskKind::Judge, "404");
    assert_eq!(run.entry(CLAIM).resolution, "Judging failed: elm: 404; oak: 404");

    let report =
        panel().raise([]).fail(TaskKind::Raise, "404").fail(TaskKind::Raise, "404").finished();
    assert_eq!(report.stop, Some(Stop::Failed));
    assert!(report.note.contains("elm: 404; oak: 404"), "{}", report.note);
}

#[test]
fn a_failing_member_does_not_prune() {
    let mut run = panel();
    run.fail(TaskKind::Raise, "404").raise([doubt("code", CLAIM)]).raise([]);
    assert_eq!(run.task(TaskKind::Prune).seat(), 1);
}
