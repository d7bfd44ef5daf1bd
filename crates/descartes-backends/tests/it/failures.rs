//! Every failure is a typed error that gives its cause and the setting to change.

use std::time::Duration;

use descartes_backends::ErrorKind::{self, *};
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::support::*;

const URL: &str = "DESCARTES_BASE_URL";
const MODEL: &str = "DESCARTES_MODEL";
const API_KEY: &str = "DESCARTES_API_KEY";
const CAP: &str = "DESCARTES_MAX_TOKENS";

async fn check(reply: ResponseTemplate, kind: ErrorKind, tries: usize, phrases: &[&str]) {
    let provider = Provider::replying(reply).await;
    let error = provider.ask().await.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert_mentions(&error, phrases);
    assert_eq!(provider.requests().await.len(), tries, "{error}");
    assert_eq!(provider.meter.take().requests, tries as u64);
}

#[tokio::test]
async fn transient_statuses_are_retried_a_bounded_number_of_times() {
    for status in [408, 500, 502, 503, 529] {
        let phrases = [&format!("HTTP {status}"), "busy", "tried 3 times", URL];
        check(failing(status, "busy"), Unavailable, 3, &phrases).await;
    }
    check(failing(429, "slow down"), RateLimited, 3, &["DESCARTES_CONCURRENCY"]).await;
    check(failing(402, "held").insert_header("retry-after", "0"), RateLimited, 3, &["held"]).await;
}

#[tokio::test]
async fn final_statuses_are_not_retried() {
    check(failing(401, "bad key"), Unauthorized, 1, &["HTTP 401", "bad key", API_KEY]).await;
    check(raw(403, "Forbidden"), Unauthorized, 1, &["Forbidden", API_KEY]).await;
    check(failing(402, "no credit"), Billing, 1, &[API_KEY]).await;
    check(raw(429, r#"{"error":{"code":"insufficient_quota"}}"#), Billing, 1, &[API_KEY]).await;
    check(raw(404, r#"{"error":"no such model"}"#), NotFound, 1, &["no such", MODEL, URL]).await;
    check(failing(400, "model is required"), Rejected, 1, &[MODEL]).await;
    check(raw(501, ""), Rejected, 1, &["HTTP 501", URL]).await;
}

#[tokio::test]
async fn an_overflowing_context_is_final_whatever_its_status() {
    for status in [400, 500] {
        let body = r#"{"error":{"type":"exceed_context_size_error","n_ctx":4096}}"#;
        check(raw(status, body), ContextOverflow, 1, &["larger context", MODEL]).await;
    }
}

#[tokio::test]
async fn an_empty_message_is_no_answer() {
    for content in [json!(null), json!(""), json!(" \n"), json!("<think>hm</think>"), json!([])] {
        check(saying(content), Empty, 1, &["empty message", MODEL]).await;
    }
    check(ok(json!({"choices": []})), Empty, 1, &[MODEL]).await;
    check(raw(200, "\n \n"), Empty, 1, &["empty reply", URL]).await;
}

#[tokio::test]
async fn a_cut_off_answer_is_no_answer_even_if_it_parses() {
    for content in [r#"{"doubts":["#, r#"{"doubts":[]}"#, ""] {
        check(finishing("length", content), CutOff, 1, &["500 tokens", CAP]).await;
    }
    check(saying("<think>First,"), CutOff, 1, &["still thinking", CAP]).await;
    check(finishing("abort", "{}"), CutOff, 1, &[MODEL]).await;
    check(raw(200, r#"{"choices":[{"mess"#), CutOff, 1, &["cut off", URL]).await;
}

#[tokio::test]
async fn http_200_can_be_a_failure() {
    let error = |code: u16| ok(json!({"error": {"code": code, "message": "upstream"}}));
    check(error(502), Unavailable, 3, &["HTTP 200 with an error", "upstream"]).await;
    check(error(401), Unauthorized, 1, &[API_KEY]).await;
    check(ok(json!({"error": "not loaded"})), Rejected, 1, &["not loaded", MODEL]).await;
    check(finishing("error", "{}"), Unavailable, 3, &[MODEL]).await;
    check(finishing("content_filter", "{}"), Refused, 1, &["content filter", MODEL]).await;
    let refusal = json!({"choices": [{"message": {"content": "{}", "refusal": "I can't"}}]});
    check(ok(refusal), Refused, 1, &["I can't", MODEL]).await;
    for body in ["<html>Sign in</html>", "{}", "[]", "7", r#"{"choices":1}"#, &"[".repeat(9999)] {
        check(raw(200, body), Malformed, 1, &[URL]).await;
    }
}

#[tokio::test]
async fn a_model_that_never_answers_times_out() {
    let mut policy = policy();
    policy.timeout = Duration::from_millis(50);
    let provider = Provider::under(policy, saying("late").set_delay(Duration::from_secs(60))).await;
    let error = provider.ask().await.unwrap_err();
    assert_eq!(error.kind(), TimedOut);
    assert_mentions(&error, &["0.05 s", "DESCARTES_TIMEOUT"]);
    assert_eq!(provider.meter.take().requests, 1);
}

#[tokio::test]
async fn a_providers_words_become_one_short_line() {
    let page = format!("\u{1b}[2Jdown\r\n{}", "é".repeat(5000));
    let error = Provider::replying(raw(400, page)).await.ask().await.unwrap_err().to_string();
    assert!(error.chars().count() < 500 && !error.contains(char::is_control), "{error}");
}
