//! Runs that a model answers over HTTP.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use descartes_core::{Status, Stop};
use descartes_engine::{Caller, CancellationToken, DoubtRequest, Error, RunId, State, TaskReply};
use serde_json::{Value, json};
use wiremock::{MockServer, Request, ResponseTemplate};

use crate::support::*;

const NEVER: Duration = Duration::from_secs(3600);

/// Whether the request's schema asks for this top-level field.
fn asks_for(request: &Request, field: &str) -> bool {
    let body: Value = request.body_json().unwrap();
    body["response_format"]["json_schema"]["schema"]["properties"].get(field).is_some()
}

async fn wait_for_requests(server: &MockServer, count: usize) {
    while requests(server).await.len() < count {
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

#[tokio::test]
async fn a_model_that_fails_never_approves() {
    let status = |code| ResponseTemplate::new(code).insert_header("retry-after", "0");
    let failures = [
        (status(500), "500"),
        (status(401), "DESCARTES_API_KEY"),
        (status(429), "429"),
        (says("The plan looks fine to me."), "twice"),
        (says(r#"{"doubts": ["#), "twice"),
        (says(""), "empty"),
        (says(no_doubts()).set_delay(NEVER), "DESCARTES_TIMEOUT"),
    ];
    let mut runs = tokio::task::JoinSet::new();
    for (response, cause) in failures {
        runs.spawn(async move {
            let (project, server) = (Project::new(), serve(response).await);
            let timeout = if cause == "DESCARTES_TIMEOUT" { "0.3" } else { "60" };
            let outcome =
                begin(&project.start_with(&server, &[("DESCARTES_TIMEOUT", timeout)])).await;

            let report = outcome.report();
            assert_eq!((outcome.state(), report.stop), (State::Finished, Some(Stop::Failed)));
            assert!(report.note.contains(cause), "expected {cause:?} in: {}", report.note);
            assert_eq!(outcome.to_json()["proceed"], false);
            assert!(requests(&server).await.len() <= 4);
        });
    }
    runs.join_all().await;
}

#[tokio::test]
async fn a_reply_of_the_wrong_shape_is_asked_for_once_more() {
    let server = serve(|request: &Request| match prompt(request).contains("could not be used") {
        true => says(no_doubts()),
        false => says(json!({"doubts": 7})),
    })
    .await;
    let project = Project::new();
    let outcome = begin(&project.start_with(&server, &[])).await;

    assert!(outcome.verdict().proceed);
    assert!(prompt(&requests(&server).await[1]).contains("reply.doubts"));
    let report = project.start().report(outcome.run_id()).await.unwrap().report().clone();
    assert_eq!((report.usage.requests, report.usage.input_tokens), (2, 200));
    assert_eq!((&*report.engine, report.sent_to.len()), ("openai-compatible", 1));
}

#[tokio::test]
async fn a_line_deep_in_the_context_is_found_and_cited() {
    const LINE: &str = "The gateway drops uploads larger than 12 megabytes.";
    let raised = AtomicBool::new(false);
    let server = serve(move |request: &Request| {
        says(if asks_for(request, "answers") {
            let prompt = prompt(request);
            let citations =
                prompt.contains(LINE).then(|| json!({"source": "context", "quote": LINE}));
            json!({"answers": [{
                "id": judged_id(request), "status": "CONFIRMED", "resolution": "It does.",
                "citations": Vec::from_iter(citations),
            }]})
        } else if asks_for(request, "drop") {
            json!({"drop": []})
        } else if raised.swap(true, Ordering::SeqCst) {
            no_doubts()
        } else {
            json!({"doubts": [{
                "operator": "assumption", "kind": "code",
                "doubt": "Does the gateway limit uploads?", "claim": "The gateway limits uploads.",
            }]})
        })
    })
    .await;
    let mut request = DoubtRequest::plan(PLAN);
    request.context = "The team met and talked about lunch.\n".repeat(3000) + LINE;
    let messages = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&messages);
    let caller =
        Caller::command_line().with_progress(move |p| heard.lock().unwrap().push(p.message));

    let project = Project::new();
    let outcome = project.start_with(&server, &[]).doubt(request, &caller).await.unwrap();

    let entry = &outcome.report().doubt_log[0];
    assert_eq!((entry.status, entry.source.as_deref()), (Status::Confirmed, Some("context:3001")));
    assert!(outcome.verdict().proceed);
    assert!(messages.lock().unwrap().last().unwrap().contains("1 of 1 doubts settled"));
}

/// The id of the first doubt that a judge is asked about.
fn judged_id(request: &Request) -> Value {
    let body: Value = request.body_json().unwrap();
    let task: Value = body["messages"][1]["content"].as_str().unwrap().parse().unwrap();
    task["doubts"][0]["id"].clone()
}

#[tokio::test]
async fn a_slow_model_gives_working_and_is_paid_once() {
    let server = serve(says(no_doubts()).set_delay(Duration::from_millis(400))).await;
    let project = Project::new();
    let descartes = project.start_with(&server, &[("DESCARTES_WAIT", "0.05")]);

    let first = begin(&descartes).await;
    assert_eq!((&first.to_json()["state"], first.verdict().proceed), (&json!("working"), false));

    let (id, agent, user) = (first.run_id(), Caller::mcp(), Caller::command_line());
    let polling = async {
        while descartes.step(id, vec![], &agent).await.unwrap().state() == State::Working {}
    };
    let other_process = project.start_with(&server, &[]);
    let ((), last) = tokio::join!(polling, other_process.step(id, vec![], &user));

    assert!(last.unwrap().verdict().proceed);
    assert_eq!(requests(&server).await.len(), 1);
}

#[tokio::test]
async fn a_failure_in_the_background_is_shown_before_step_tries_again() {
    let server = serve(ResponseTemplate::new(401)).await;
    let project = Project::new();
    let descartes = project.start_with(&server, &[("DESCARTES_WAIT", "0")]);
    let (first, user) = (begin(&descartes).await, Caller::command_line());
    let id = first.run_id();
    while descartes.report(id).await.unwrap().state() == State::Working {
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    server.reset().await;
    mount(&server, says(no_doubts())).await;

    let shown = descartes.step(id, vec![], &user).await.unwrap();
    assert_eq!((shown.report().stop, requests(&server).await.len()), (Some(Stop::Failed), 0));
    assert!(descartes.step(id, vec![], &user).await.unwrap().verdict().proceed);
}

#[tokio::test]
async fn cancelling_stops_the_run_and_step_resumes_it() {
    let server = serve(says(no_doubts()).set_delay(NEVER)).await;
    let project = Project::new();
    let descartes = project.start_with(&server, &[]);
    let token = CancellationToken::new();
    let caller = Caller::mcp().with_cancellation(token.clone());

    let cancel = async {
        wait_for_requests(&server, 1).await;
        token.cancel();
    };
    let (result, ()) = tokio::join!(descartes.doubt(DoubtRequest::plan(PLAN), &caller), cancel);
    let Err(Error::Cancelled(id)) = result else { panic!("not cancelled: {result:?}") };

    server.reset().await;
    mount(&server, says(no_doubts())).await;
    let resumed = descartes.step(&id, vec![], &Caller::mcp()).await.unwrap();
    assert!(resumed.verdict().proceed);
    assert_eq!(resumed.report().usage.requests, 2);
}

#[tokio::test]
async fn a_caller_cannot_answer_for_the_model() {
    let server = serve(says(no_doubts()).set_delay(NEVER)).await;
    let project = Project::new();
    let descartes = project.start_with(&server, &[("DESCARTES_WAIT", "0")]);
    let id: RunId = begin(&descartes).await.run_id().clone();

    let replies = TaskReply::list_from_json(json!({"task": 2, "reply": no_doubts()})).unwrap();
    let error = descartes.step(&id, replies, &Caller::mcp()).await.unwrap_err();
    assert!(error.to_string().contains("takes none"), "{error}");
}

#[tokio::test]
async fn a_key_reaches_no_prompt_report_or_store() {
    const KEY: &str = "plain-words-only";
    let raised = AtomicBool::new(false);
    let server = serve(move |request: &Request| {
        says(if asks_for(request, "drop") {
            json!({"drop": []})
        } else if raised.swap(true, Ordering::SeqCst) {
            no_doubts()
        } else {
            json!({"doubts": [preference(KEY)]})
        })
    })
    .await;
    let project = Project::new();
    let descartes = project.start_with(&server, &[("DESCARTES_API_KEY", KEY)]);
    let request = DoubtRequest::plan(format!("{PLAN}3. Sign in with {KEY}.\n"));
    let outcome = descartes.doubt(request, &Caller::mcp()).await.unwrap();

    assert_eq!(outcome.report().needs_user, ["May [masked] be deleted?"]);
    let mut seen: Vec<_> = requests(&server).await.iter().map(prompt).collect();
    seen.push(outcome.to_full_json().to_string());
    for file in ["data/descartes.db", "data/descartes.db-wal"] {
        seen.push(String::from_utf8_lossy(&std::fs::read(project.path(file)).unwrap()).into());
    }
    assert!(seen.iter().all(|text| !text.contains(KEY)));
}
