//! `ground`.

use std::time::Duration;

use descartes_core::Status;
use descartes_engine::{Caller, CancellationToken, Error, GroundResult};
use serde_json::json;
use wiremock::{MockServer, ResponseTemplate};

use super::script::*;
use crate::support::*;

const KEY: (&str, &str) = ("EXA_API_KEY", "exa-key-for-tests");

async fn ground(server: &MockServer, vars: &[(&str, &str)], query: &str) -> GroundResult {
    start_at(&Project::new(), server, vars).ground(query, &Caller::mcp()).await.unwrap()
}

#[tokio::test]
async fn a_result_with_no_score_gives_cited_facts() {
    let (project, server) = (Project::new(), serve_exa(page(ANSWER)).await);
    let descartes = start_at(&project, &server, &[KEY]);
    let json = descartes.ground(QUESTION, &Caller::mcp()).await.unwrap().to_json();

    assert_eq!((&json["status"], &json["confidence"]), (&json!("CONFIRMED"), &json!(0.85)));
    assert_eq!(
        json["facts"],
        json!([{"claim": ANSWER, "url": PAGE, "title": "Notes", "score": 1.0}])
    );
    assert_eq!((&json["query"], json.get("error")), (&json!(QUESTION), None));
    assert_eq!(
        (&json["usage"]["cost"], &json["sent_to"][0]),
        (&json!(0.007), &json!(server.address()))
    );
    assert_eq!(sent_to(&server, "/search").await[0]["type"], "deep");
    assert!(!project.path("data").exists());
}

#[tokio::test]
async fn weak_results_are_unknown() {
    let off_topic = ground(&serve_exa(page("Knead the dough well.")).await, &[KEY], QUESTION).await;
    assert_eq!(
        (off_topic.status, off_topic.facts.len(), off_topic.error),
        (Status::Unknown, 0, None)
    );

    let strict = [KEY, ("DESCARTES_EXA_FLOOR", "0.9")];
    let below = ground(&serve_exa(page(ANSWER)).await, &strict, QUESTION).await;
    assert_eq!(below.status, Status::Unknown);
    assert!(below.note.unwrap().contains("below the floor of 0.9"));
}

#[tokio::test]
async fn no_key_or_a_failure_is_unknown_with_the_remedy() {
    let server = serve_exa(ResponseTemplate::new(401)).await;
    for (key, requests) in [("${EXA_API_KEY}", 0), (KEY.1, 1)] {
        let result = ground(&server, &[(KEY.0, key)], QUESTION).await;
        assert_eq!((result.status, result.confidence), (Status::Unknown, 0.0));
        assert!(result.error.unwrap().contains("EXA_API_KEY"));
        assert_eq!(sent_to(&server, "/search").await.len(), requests);
    }
}

#[tokio::test]
async fn neither_code_nor_a_key_is_sent() {
    let server = serve_exa(page(ANSWER)).await;
    let query = format!("{QUESTION} As {}.\n```\nbill(user)\n```", KEY.1);
    let result = ground(&server, &[KEY], &query).await;
    assert_eq!(sent_to(&server, "/search").await[0]["query"], format!("{QUESTION} As [masked]."));
    assert!(result.note.unwrap().contains("Code is not sent"));
}

#[tokio::test]
async fn a_query_with_nothing_to_ask_is_refused() {
    let (project, server) = (Project::new(), serve_exa(page(ANSWER)).await);
    let descartes = start_at(&project, &server, &[KEY]);
    for query in [" ", "let rate = margin(7);", &"long ".repeat(300)] {
        let error = descartes.ground(query, &Caller::mcp()).await.unwrap_err();
        assert!(matches!(&error, Error::Invalid { field, .. } if field == "query"), "{error}");
    }
    assert!(requests(&server).await.is_empty());
}

#[tokio::test]
async fn a_search_that_outlasts_the_wait_is_picked_up_and_paid_once() {
    let server = serve_exa(page(ANSWER).set_delay(Duration::from_millis(300))).await;
    let descartes = start_at(&Project::new(), &server, &[KEY, ("DESCARTES_WAIT", "0")]);
    let early = descartes.ground(QUESTION, &Caller::mcp()).await.unwrap();
    assert!(early.error.unwrap().contains("DESCARTES_WAIT"));

    let later = descartes.ground(QUESTION, &Caller::command_line()).await.unwrap();
    assert_eq!((later.status, requests(&server).await.len()), (Status::Confirmed, 1));
}

#[tokio::test]
async fn cancelling_ends_a_search() {
    let server = serve_exa(page(ANSWER).set_delay(Duration::from_secs(3600))).await;
    let (descartes, token) = (start_at(&Project::new(), &server, &[KEY]), CancellationToken::new());
    let caller = Caller::command_line().with_cancellation(token.clone());
    let (result, ()) = tokio::join!(descartes.ground(QUESTION, &caller), async { token.cancel() });
    assert!(result.unwrap_err().to_string().contains("cancelled"));
}
