//! The user's answers.

use descartes_core::{Decision, DoubtId, Status, Via};
use descartes_engine::{Caller, Descartes, Error, Outcome, State, answers_from_json};
use serde_json::{Value, json};

use crate::support::*;

fn ids(outcome: &Outcome) -> Vec<DoubtId> {
    outcome.report().questions.iter().map(|question| question.id).collect()
}

async fn answer(descartes: &Descartes, run: &Outcome, answers: Value, rest: bool) -> Outcome {
    let answers = answers_from_json(answers, Via::Relayed).unwrap();
    descartes.answer(run.run_id(), answers, rest, &Caller::mcp()).await.unwrap()
}

fn decided(outcome: &Outcome, id: DoubtId) -> (&str, Option<Via>) {
    let entry = outcome.report().doubt_log.iter().find(|entry| entry.id == id).unwrap();
    (&entry.resolution, entry.via)
}

#[tokio::test]
async fn after_a_restart_only_the_unanswered_question_is_asked() {
    let project = Project::new();
    let asked = ask(&project.start(), preferences(3)).await;
    let [first, second, third] = ids(&asked)[..] else { panic!("{}", asked.to_json()) };
    let two = json!([{"id": first, "answer": "Keep"}, {"id": second, "answer": "Delete"}]);
    answer(&project.start(), &asked, two, false).await;

    let restarted = project.start();
    assert_eq!(ids(&restarted.report(asked.run_id()).await.unwrap()), [third]);
    let resumed = restarted.step(asked.run_id(), vec![], &Caller::mcp()).await.unwrap();
    let rested = conclude(&restarted, resumed).await;
    assert_eq!((ids(&rested), rested.verdict().proceed), (vec![third], false));

    let last = answer(&restarted, &asked, json!({"id": third, "answer": "A"}), false).await;
    assert!(conclude(&restarted, last).await.verdict().proceed);
}

#[tokio::test]
async fn one_call_answers_one_question_and_takes_the_advice_on_the_rest() {
    let project = Project::new();
    let descartes = project.start();
    let mut doubts = preferences(4);
    doubts[3].as_object_mut().unwrap().remove("recommend");
    let asked = ask(&descartes, doubts).await;
    let questions = &asked.report().questions;
    let unadvised = questions.iter().find(|it| it.recommend.is_none()).unwrap().id;
    let advised: Vec<_> = ids(&asked).into_iter().filter(|id| *id != unadvised).collect();

    let after = answer(&descartes, &asked, json!([{"id": advised[2], "answer": "A"}]), true).await;
    assert_eq!(after.to_json()["answered"], json!([advised[2], advised[0], advised[1]]));
    assert_eq!(decided(&after, advised[2]), ("Delete", Some(Via::Relayed)));
    assert_eq!(decided(&after, advised[0]), ("Keep", Some(Via::AcceptedAdvice)));
    assert_eq!(ids(&conclude(&descartes, after).await), [unadvised]);
}

#[tokio::test]
async fn silence_is_never_consent() {
    let project = Project::new();
    let descartes = project.start();
    let asked = ask(&descartes, preferences(2)).await;
    let after = answer(&descartes, &asked, Value::Null, false).await;
    assert_eq!((after.answered(), after.report()), (&[][..], asked.report()));
}

#[tokio::test]
async fn advice_is_accepted_only_for_the_questions_that_were_returned() {
    let project = Project::new();
    let descartes = project.start();
    let asked = ask(&descartes, preferences(30)).await;
    assert_eq!((ids(&asked).len(), asked.report().open_doubts), (5, 30));

    let after = answer(&descartes, &asked, Value::Null, true).await;
    assert_eq!((after.answered(), after.report().open_doubts), (&ids(&asked)[..], 25));

    // That result held tasks and no questions, and a look at one doubt shows none either.
    assert_eq!(after.state(), State::NeedsReplies);
    descartes.inspect(asked.run_id()).await.unwrap();
    assert_eq!(answer(&descartes, &asked, Value::Null, true).await.answered(), []);

    let shown = descartes.report(asked.run_id()).await.unwrap();
    assert_eq!(answer(&descartes, &asked, Value::Null, true).await.answered(), ids(&shown));
}

#[tokio::test]
async fn one_bad_answer_records_none() {
    let project = Project::new();
    let descartes = project.start();
    let asked = ask(&descartes, preferences(2)).await;
    let [first, second] = ids(&asked)[..] else { panic!("{}", asked.to_json()) };
    for (id, text, expected) in [
        (DoubtId(999), "Keep".to_owned(), "answers[1].id"),
        (first, "Delete".to_owned(), "answers[1].id"),
        (second, " ".to_owned(), "answers[1].answer"),
        (second, "long ".repeat(5000), "answers[1].answer"),
    ] {
        let answers = [(first, "Keep"), (id, &*text)];
        let answers = answers.map(|(id, text)| Decision::new(id, text, Via::Direct)).into();
        match descartes.answer(asked.run_id(), answers, true, &Caller::mcp()).await {
            Err(Error::Invalid { field, .. }) => assert_eq!(field, expected),
            other => panic!("expected a refusal, got {other:?}"),
        }
    }
    assert_eq!(descartes.report(asked.run_id()).await.unwrap().report(), asked.report());
}

#[tokio::test]
async fn an_accepted_risk_lets_the_plan_proceed_unchanged_and_is_masked() {
    let project = Project::new();
    let key = "a-configured-key-0123456789";
    let descartes = Descartes::new(project.settings(&[("ANTHROPIC_API_KEY", key)]));
    let asked = ask(&descartes, preferences(1)).await;
    let id = ids(&asked)[0];
    let risk = json!([{"id": id, "answer": format!("{key} is spare"), "accept_risk": true}]);
    let done = conclude(&descartes, answer(&descartes, &asked, risk, false).await).await;
    assert_eq!(decided(&done, id).0, "Risk accepted: [masked] is spare");
    assert_eq!(done.report().doubt_log[0].status, Status::Answered);
    assert!(done.verdict().proceed && done.report().edits.is_empty());
}

#[test]
fn answers_are_read_however_a_client_wraps_them() {
    let expected = [Decision::new(DoubtId(3), "30", Via::Direct)];
    for answers in [
        json!([{"id": 3, "answer": "30"}]),
        json!({"id": " 3", "answer": 30, "accept_risk": "False"}),
        json!({"answers": r#"[{"id": "3", "answer": "30"}]"#}),
        json!([r#"{"id": 3, "answer": "30"}"#]),
    ] {
        assert_eq!(answers_from_json(answers, Via::Direct).unwrap(), expected);
    }
    for (answers, expected) in [
        (json!("B"), "answers"),
        (json!([3]), "answers[0]"),
        (json!([{"id": -1, "answer": "B"}]), "answers[0].id"),
        (json!([{"id": 3}]), "answers[0].answer"),
        (json!([{"id": 3, "answer": "B", "accept_risk": "maybe"}]), "answers[0].accept_risk"),
    ] {
        let refused = answers_from_json(answers, Via::Direct);
        assert!(matches!(&refused, Err(Error::Invalid { field, .. }) if field == expected));
    }
}
