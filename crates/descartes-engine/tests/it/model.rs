//! Runs that a model answers over HTTP.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use descartes_core::{Status, Stop};
use descartes_engine::{Caller, CancellationToken, DoubtRequest, Error, RunId, State, TaskReply};
use serde_json::{Value, json};
use wiremock::{MockServer, Request, Respond, ResponseTemplate};

use crate::support::*;

const NEVER: Duration = Duration::from_secs(3600);

/// Whether the request's schema asks for this top-level field.
fn asks_for(request: &Request, field: &str) -> bool {
    let body: Value = request.body_json().unwrap();
    body["response_format"]["json_schema"]["schema"]["properties"].get(field).is_some()
}

/// The doubts that a judge is asked about.
fn judged(request: &Request) -> Vec<Value> {
    let body: Value = request.body_json().unwrap();
    let task: Value = body["messages"][1]["content"].as_str().unwrap().parse().unwrap();
    task["doubts"].as_array().unwrap().clone()
}

/// A model that raises `doubts` once, prunes none, and leaves judging to `judge`.
fn raising(
    doubts: Vec<Value>,
    judge: impl Fn(&Request) -> ResponseTemplate + Send + Sync,
) -> impl Respond {
    let unraised = Mutex::new(doubts);
    move |request: &Request| {
        if asks_for(request, "answers") {
            judge(request)
        } else if asks_for(request, "drop") {
            says(json!({"drop": []}))
        } else {
            says(json!({"doubts": std::mem::take(&mut *unraised.lock().unwrap())}))
        }
    }
}

fn code_doubt(claim: &str) -> Value {
    let doubt = format!("Is this so? {claim}");
    json!({"operator": "assumption", "kind": "code", "doubt": doubt, "claim": claim})
}

fn cannot_tell(request: &Request) -> ResponseTemplate {
    let unknown = |doubt: &Value| json!({"id": doubt["id"], "status": "UNKNOWN", "resolution": "Unclear.", "citations": []});
    says(json!({"answers": judged(request).iter().map(unknown).collect::<Vec<_>>()}))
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
    let server = serve(raising(vec![code_doubt("The gateway limits uploads.")], |request| {
        let was_shown = prompt(request).contains(LINE);
        let citation = was_shown.then(|| json!({"source": "context", "quote": LINE}));
        says(json!({"answers": [{
            "id": judged(request)[0]["id"], "status": "CONFIRMED", "resolution": "It does.",
            "citations": Vec::from_iter(citation),
        }]}))
    }))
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
async fn a_wave_goes_out_at_once_and_a_restart_asks_only_for_what_is_missing() {
    let doubts = (0..30).map(|n| code_doubt(&format!("The caller{n} uses retries."))).collect();
    let (asked, stalled) = (Arc::new(Mutex::new(Vec::new())), AtomicBool::new(false));
    let log = Arc::clone(&asked);
    let server = serve(raising(doubts, move |request| {
        log.lock().unwrap().push(judged(request)[0]["id"].clone());
        let is_first = !stalled.swap(true, Ordering::SeqCst);
        cannot_tell(request).set_delay(if is_first { NEVER } else { Duration::ZERO })
    }))
    .await;
    let project = Project::new();

    // Raise and prune are two replies. A third can only be a judge's that overtook the stalled one.
    let token = CancellationToken::new();
    let caller = Caller::command_line().with_cancellation(token.clone()).with_progress(move |p| {
        if p.report.usage.output_tokens > 20 {
            token.cancel();
        }
    });
    let result = project.start_with(&server, &[]).doubt(DoubtRequest::plan(PLAN), &caller).await;
    let Err(Error::Cancelled(id)) = result else { panic!("not cancelled: {result:?}") };

    let restarted = project.start_with(&server, &[]);
    let last = restarted.step(&id, vec![], &Caller::command_line()).await.unwrap();
    assert_eq!((last.state(), last.report().doubt_log.len()), (State::Finished, 30));
    let asked = asked.lock().unwrap();
    let times = |id: &Value| asked.iter().filter(|other| *other == id).count();
    assert_eq!(times(&asked[0]), 2);
    assert!(asked.iter().any(|id| times(id) == 1), "a stored reply was asked for again");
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
    let doubts = vec![preference(KEY), code_doubt("The search client signs in.")];
    let server = serve(raising(doubts, cannot_tell)).await;
    let project = Project::new();
    project.write("repo/src/search.rs", &format!("// The search client signs in as {KEY}.\n"));
    let descartes = project.start_with(&server, &[("EXA_API_KEY", KEY)]);
    let request = DoubtRequest::plan(format!("{PLAN}3. Sign in with {KEY}.\n"));
    let outcome = descartes.doubt(request, &Caller::mcp()).await.unwrap();

    assert_eq!(outcome.report().needs_user[0], "May [masked] be deleted?");
    let mut seen: Vec<_> = requests(&server).await.iter().map(prompt).collect();
    assert!(seen.iter().any(|prompt| prompt.contains("signs in as [masked]")));
    seen.push(outcome.to_full_json().to_string());
    for file in ["data/descartes.db", "data/descartes.db-wal"] {
        seen.push(String::from_utf8_lossy(&std::fs::read(project.path(file)).unwrap()).into());
    }
    assert!(seen.iter().all(|text| !text.contains(KEY)));
}
