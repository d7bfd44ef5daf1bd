//! What one run leaves for the next.

use descartes_core::{Decision, Status, TaskKind, Via};
use descartes_engine::{Caller, Descartes, Error, Forget, Outcome, State, WEB_FINDING_DAYS};
use serde_json::{Value, json};

use crate::support::*;

/// The doubt of [`refutation`], with no answer and no edit.
fn bare_doubt() -> Value {
    let mut doubt = refutation()["doubts"][0].take();
    doubt.as_object_mut().unwrap().remove("answer");
    json!({"doubts": [doubt]})
}

/// What a new run wants after that doubt is raised.
async fn task_after_raising(descartes: &Descartes) -> TaskKind {
    step(descartes, &begin(descartes).await, bare_doubt()).await.tasks()[0].kind()
}

/// Answers the first question, and leaves the run unfinished.
async fn decide(descartes: &Descartes, asked: &Outcome, answer: &str) {
    let decision = Decision::new(asked.report().questions[0].id, answer, Via::Direct);
    let after = descartes.answer(asked.run_id(), vec![decision], false, &Caller::mcp()).await;
    assert_eq!(after.unwrap().state(), State::NeedsReplies);
}

async fn decisions(descartes: &Descartes) -> Vec<String> {
    let memory = descartes.memory(None).await.unwrap();
    memory.decisions().map(|entry| entry.memo.resolution().to_owned()).collect()
}

#[tokio::test]
async fn a_finding_is_used_while_its_lines_hold_even_if_they_move() {
    let project = Project::new();
    let first = approve(&project.start()).await;

    project.write("repo/src/http.rs", "\n\n// How many retries.\nconst MAX_RETRIES: u32 = 3;\n");
    let descartes = project.start();
    let second = step(&descartes, &begin(&descartes).await, bare_doubt()).await;
    assert_eq!(second.tasks()[0].kind(), TaskKind::Raise);
    assert_eq!(second.report().plan, first.report().plan);
    let entry = &second.report().doubt_log[0];
    assert_eq!((entry.status, entry.source.as_deref()), (Status::Refuted, Some("src/http.rs:4")));

    project.write("repo/src/http.rs", "// How many retries.\nconst MAX_RETRIES: u32 = 5;\n");
    assert_eq!(task_after_raising(&descartes).await, TaskKind::Judge);
}

#[tokio::test]
async fn recalling_a_finding_makes_it_no_younger() {
    let project = Project::new();
    let descartes = project.start();
    approve(&descartes).await;
    project.database().execute_batch("UPDATE memos SET learned = 86400").unwrap();
    assert_eq!(task_after_raising(&descartes).await, TaskKind::Raise);
    assert_eq!(descartes.memory(None).await.unwrap().entries[0].learned, "1970-01-02");
}

#[tokio::test]
async fn a_finding_from_the_web_expires() {
    let project = Project::new();
    let page = "The broker drops idle connections after sixty seconds.";
    let url = "https://docs.example/broker";
    let results = json!({"results": [{"url": url, "title": "Broker", "text": page, "score": 0.9}]});
    let exa = wiremock::MockServer::start().await;
    let answer = wiremock::ResponseTemplate::new(200).set_body_json(results);
    wiremock::Mock::given(wiremock::matchers::any()).respond_with(answer).mount(&exa).await;
    let vars = [("EXA_BASE_URL", &*exa.uri()), ("EXA_API_KEY", "dummy")];
    let descartes = Descartes::new(project.settings(&vars));

    let raise = json!({"doubts": [{
        "operator": "assumption", "kind": "world", "claim": page,
        "doubt": "When does the broker drop idle connections?",
    }]});
    let judging = step(&descartes, &begin(&descartes).await, raise.clone()).await;
    let verdict = json!({"answers": [{
        "id": judging.report().doubt_log[0].id, "status": "CONFIRMED", "resolution": "It does.",
        "citations": [{"source": url, "quote": page}],
    }]});
    step(&descartes, &judging, verdict).await;
    let again = async || step(&descartes, &begin(&descartes).await, raise.clone()).await;
    let age = |days: u32| {
        project
            .database()
            .execute("UPDATE memos SET expires = expires - ? * 86400", [days])
            .unwrap()
    };

    age(WEB_FINDING_DAYS - 1);
    assert_eq!(again().await.report().doubt_log[0].status, Status::Confirmed);
    age(1);
    assert!(descartes.memory(None).await.unwrap().entries.is_empty());
    assert_eq!(again().await.tasks()[0].kind(), TaskKind::Judge);
}

#[tokio::test]
async fn an_answer_outlasts_its_unfinished_run_and_fits_no_other_question() {
    let project = Project::new();
    let descartes = project.start();
    let asked = ask(&descartes, preferences(1)).await;
    decide(&descartes, &asked, "B").await;
    descartes.delete_runs(&[asked.run_id().clone()]).await.unwrap();
    assert_eq!(decisions(&project.start()).await, ["Keep"]);

    let later = ask(&descartes, preferences(2)).await;
    let questions: Vec<_> = later.report().questions.iter().map(|it| &it.question).collect();
    assert_eq!(questions, ["May archive1 be deleted?"]);
}

#[tokio::test]
async fn going_on_with_an_old_run_undoes_neither_a_later_answer_nor_forgetting() {
    let project = Project::new();
    let descartes = project.start();
    let (old, new) = (ask(&descartes, preferences(1)).await, ask(&descartes, preferences(1)).await);
    let resume = async |run: &Outcome| {
        let waiting = descartes.step(run.run_id(), vec![], &Caller::mcp()).await.unwrap();
        conclude(&descartes, waiting).await
    };
    decide(&descartes, &old, "Delete").await;
    decide(&descartes, &new, "Keep").await;
    resume(&old).await;
    assert_eq!(decisions(&descartes).await, ["Keep"]);

    descartes.forget(None, Forget::Everything).await.unwrap();
    resume(&new).await;
    assert!(decisions(&descartes).await.is_empty());
}

#[tokio::test]
async fn each_repository_has_its_own_memory_and_no_repository_has_none() {
    let project = Project::new();
    approve(&project.start()).await;
    let copy = project.write("copy/src/http.rs", "const MAX_RETRIES: u32 = 3;\n");
    let copy = copy.ancestors().nth(2).unwrap().to_str().unwrap();
    let elsewhere = Descartes::new(project.settings(&[("DESCARTES_ROOT", copy)]));
    assert_eq!(task_after_raising(&elsewhere).await, TaskKind::Judge);
    assert_eq!(elsewhere.forget(None, Forget::Everything).await.unwrap(), 0);

    let nowhere = Descartes::new(project.settings(&[("DESCARTES_ROOT", "none")]));
    decide(&nowhere, &ask(&nowhere, preferences(1)).await, "Keep").await;
    assert!(matches!(nowhere.memory(None).await, Err(Error::Invalid { .. })));
    let count = project.database().query_row("SELECT count(*) FROM memos", [], |row| row.get(0));
    assert_eq!(count, Ok(1));
}

#[tokio::test]
async fn forgetting_takes_what_was_named_or_nothing() {
    let project = Project::new();
    let descartes = project.start();
    approve(&descartes).await;
    decide(&descartes, &ask(&descartes, preferences(1)).await, "Keep").await;
    let decision = descartes.memory(None).await.unwrap().decisions().next().unwrap().id;

    assert!(descartes.forget(None, Forget::Entries(vec![decision, 999])).await.is_err());
    assert_eq!(descartes.forget(None, Forget::Findings).await.unwrap(), 1);
    assert_eq!(task_after_raising(&descartes).await, TaskKind::Judge);
    assert_eq!(decisions(&descartes).await, ["Keep"]);

    assert_eq!(descartes.forget(None, Forget::Entries(vec![decision])).await.unwrap(), 1);
    assert_eq!(ask(&descartes, preferences(1)).await.report().questions.len(), 1);
}

#[tokio::test]
async fn the_export_keeps_outside_text_as_text() {
    let project = Project::new();
    let descartes = project.start();
    approve(&descartes).await;
    let asked = ask(&descartes, preferences(1)).await;
    decide(&descartes, &asked, "1. <b>No</b>\n# [see](x) \u{1b}[2J").await;

    let markdown = descartes.memory(None).await.unwrap().to_markdown();
    for expected in [
        "# What Descartes remembers of repo\n",
        "- **May archive0 be deleted?**\n",
        r"  - 1\. \<b\>No\</b\> \# \[see\](x) \[2J",
        "- **REFUTED:** The client makes five retries.\n  - It makes three.\n",
        " from src/http.rs:2\n",
    ] {
        assert!(markdown.contains(expected), "{expected:?} is not in:\n{markdown}");
    }
}
