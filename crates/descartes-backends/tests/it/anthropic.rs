//! The contract of Anthropic's Messages API.

use descartes_backends::ErrorKind::*;
use descartes_backends::{Anthropic, Chat, Meter, Reasoner};
use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use crate::service::*;
use crate::support::*;

const URL: &str = "ANTHROPIC_BASE_URL";
const API_KEY: &str = "ANTHROPIC_API_KEY";
const MODEL: &str = "DESCARTES_MODEL";

fn error(status: u16, details: Value) -> ResponseTemplate {
    let error = json!({"type": "api_error", "message": echo(), "details": details});
    ResponseTemplate::new(status).set_body_json(json!({"type": "error", "error": error}))
}

fn status(status: u16) -> ResponseTemplate {
    error(status, Value::Null)
}

fn message(stop_reason: impl Into<Value>, text: &str) -> ResponseTemplate {
    ok(json!({
        "type": "message",
        "content": [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": text}],
        "stop_reason": stop_reason.into(),
        "usage": {
            "input_tokens": 40, "cache_read_input_tokens": 500, "cache_creation_input_tokens": 2,
            "output_tokens": 12,
        },
    }))
}

fn rules(request: &Request, body: &Value) -> Option<ResponseTemplate> {
    if !has_header(request, "x-api-key", KEY) {
        return Some(status(401));
    }
    let turns = body["messages"].as_array().unwrap();
    let is_invalid = !has_header(request, "anthropic-version", "2026-10-21")
        || has_unknown_field(body, "model max_tokens messages system output_config cache_control")
        || body.get("output_config").is_some_and(|it| has_unknown_field(it, "effort format"))
        || !body["max_tokens"].is_u64()
        || body["system"][0]["text"] == ""
        || turns.iter().any(|turn| turn["role"] == "system" || turn["content"] == "")
        || turns.last().is_none_or(|turn| turn["role"] != "user");
    let is_served =
        ["claude-sonnet-5-6", "claude-haiku-5-5"].iter().any(|model| body["model"] == *model);
    is_invalid.then(|| status(400)).or_else(|| (!is_served).then(|| status(404)))
}

async fn start(model: Option<&str>, reply: ResponseTemplate) -> (Service, Anthropic) {
    let service = Service::start("/v1/messages", rules, move |_| reply.clone()).await;
    let url = service.url("");
    let client = Anthropic::new(http(), Some(&url), model.map(Into::into), KEY.into(), 500);
    (service, client.unwrap())
}

#[tokio::test]
async fn the_answer_is_the_text_after_the_thinking_and_cached_tokens_count() {
    let (service, client) = start(None, message("end_turn", r#"{"ok":true}"#)).await;
    let meter = Meter::default();
    assert_eq!(client.complete(&full_chat(), &meter).await.unwrap(), r#"{"ok":true}"#);
    let account = meter.take();
    assert_eq!((account.input_tokens, account.output_tokens), (542, 12));

    let expected = json!({
        "model": "claude-sonnet-5-6",
        "max_tokens": 500,
        "system": [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}],
        "messages": [
            {"role": "user", "content": "Is 9 odd?"},
            {"role": "assistant", "content": "yes"},
            {"role": "user", "content": full_chat().correction.unwrap().request()},
        ],
        "output_config": {"effort": "low", "format": {"type": "json_schema", "schema": schema()}},
    });
    assert_eq!(service.bodies().await, [expected]);
}

#[tokio::test]
async fn a_bare_question_to_another_model_is_accepted() {
    let (_service, client) = start(Some("claude-haiku-5-5"), message("end_turn", "Yes")).await;
    let answer = client.complete(&Chat::new("", "Is 9 odd?"), &Meter::default()).await;
    assert_eq!(answer.unwrap(), "Yes");
}

#[tokio::test]
async fn an_unknown_model_names_the_setting_to_change() {
    let (_service, client) = start(Some("claude-sonnet-latest"), message("end_turn", "Yes")).await;
    assert_fails(&client, NotFound, 1, MODEL).await;
}

#[tokio::test]
async fn each_documented_failure_is_an_error() {
    let spent = json!({"error_code": "enforced_spend_limit_reached"});
    let transient = [408, 409, 500, 529].map(|it| (status(it), Unavailable, 3, URL));
    for (reply, kind, tries, setting) in transient.into_iter().chain([
        (status(400), Rejected, 1, MODEL),
        (status(401), Unauthorized, 1, API_KEY),
        (status(402), Billing, 1, API_KEY),
        (status(403), Unauthorized, 1, API_KEY),
        (status(413), ContextOverflow, 1, MODEL),
        (status(429), RateLimited, 3, "DESCARTES_CONCURRENCY"),
        (error(429, spent), Billing, 1, API_KEY),
        (status(429).insert_header("retry-after-ms", "9e8"), RateLimited, 1, "DESCARTES_TIMEOUT"),
        (status(500).insert_header("x-should-retry", "false"), Unavailable, 1, URL),
        (status(400).insert_header("x-should-retry", "true"), Rejected, 3, MODEL),
        (message("max_tokens", "{}"), CutOff, 1, "DESCARTES_MAX_TOKENS"),
        (message("refusal", "{}"), Refused, 1, MODEL),
        (message("model_context_window_exceeded", "{}"), ContextOverflow, 1, MODEL),
        (message("schema_enforcement_failed", "{}"), Malformed, 1, MODEL),
        (message("pause_turn", "{}"), CutOff, 1, MODEL),
        (message(echo(), "{}"), CutOff, 1, MODEL),
        (message(Value::Null, "{}"), CutOff, 1, MODEL),
        (message("end_turn", " "), Empty, 1, MODEL),
        (saying("{}"), Malformed, 1, URL),
    ]) {
        let (_service, client) = start(None, reply).await;
        assert_fails(&client, kind, tries, setting).await;
    }
}
