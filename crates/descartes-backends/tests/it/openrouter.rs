//! OpenRouter's contract.

use descartes_backends::ErrorKind::*;
use descartes_backends::{Meter, OpenRouter, Reasoner};
use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use crate::service::*;
use crate::support::*;

const URL: &str = "OPENROUTER_BASE_URL";
const API_KEY: &str = "OPENROUTER_API_KEY";
const MODEL: &str = "OPENROUTER_MODEL";

fn error(status: u16, code: u16) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_json(json!({"error": {"code": code, "message": echo()}}))
}

fn rules(request: &Request, body: &Value) -> Option<ResponseTemplate> {
    let Some(model) = body["model"].as_str() else { return Some(error(400, 400)) };
    let has_no_route = body["provider"]["require_parameters"] == true
        && has_unknown_field(body, "model messages max_tokens response_format provider");
    if !has_bearer(request) {
        Some(error(401, 401))
    } else if model.ends_with("-latest") != model.starts_with('~') {
        Some(error(400, 400))
    } else {
        (model == "anthropic/claude-3.5-sonnet" || has_no_route).then(|| error(404, 404))
    }
}

async fn start(model: Option<&str>, reply: ResponseTemplate) -> (Service, OpenRouter) {
    let service = Service::start("/api/v1/chat/completions", rules, move |_| reply.clone()).await;
    let url = service.url("/api/v1");
    let client = OpenRouter::new(http(), Some(&url), model.map(Into::into), KEY.into(), 500);
    (service, client.unwrap())
}

#[tokio::test]
async fn a_padded_answer_is_read_and_its_cost_is_counted() {
    let completion = json!({
        "choices": [{"finish_reason": null, "message": {"reasoning": "hm", "content": "{}"}}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 3, "cost": 0.25},
    });
    let (service, client) = start(None, raw(200, format!("\n   \n{completion}"))).await;
    let meter = Meter::default();
    assert_eq!(client.complete(&full_chat(), &meter).await.unwrap(), "{}");
    let account = meter.take();
    assert_eq!((account.input_tokens, account.output_tokens, account.cost), (10, 3, Some(0.25)));

    let body = &service.bodies().await[0];
    assert_eq!(body["model"], "~anthropic/claude-sonnet-latest");
    assert_eq!(body["max_tokens"], 500);
    assert_eq!(body["response_format"]["json_schema"]["schema"], schema());
}

#[tokio::test]
async fn a_retired_model_names_the_setting_to_change() {
    let (_service, client) = start(Some("anthropic/claude-3.5-sonnet"), saying("Yes")).await;
    assert_fails(&client, NotFound, 1, MODEL).await;
}

#[tokio::test]
async fn each_documented_failure_is_an_error() {
    let status = |status| error(status, status);
    let refusal = json!({"choices": [{"message": {"content": "{}", "refusal": echo()}}]});
    let transient = [408, 500, 502, 503, 524, 529].map(|it| (status(it), Unavailable, 3, URL));
    for (reply, kind, tries, setting) in transient.into_iter().chain([
        (status(400), Rejected, 1, MODEL),
        (status(401), Unauthorized, 1, API_KEY),
        (status(402), Billing, 1, API_KEY),
        (status(402).insert_header("retry-after", "0"), RateLimited, 3, "DESCARTES_CONCURRENCY"),
        (status(403), Unauthorized, 1, API_KEY),
        (status(413), ContextOverflow, 1, MODEL),
        (status(422), Rejected, 1, MODEL),
        (status(429), RateLimited, 3, "DESCARTES_CONCURRENCY"),
        (error(200, 502), Unavailable, 3, URL),
        (raw(200, "\n  \n"), Empty, 1, URL),
        (ok(json!({"id": "g1"})), Malformed, 1, URL),
        (ok(json!({"choices": []})), Empty, 1, MODEL),
        (ok(refusal), Refused, 1, MODEL),
        (saying(Value::Null), Empty, 1, MODEL),
        (finishing("error", "{}"), Unavailable, 3, MODEL),
        (finishing("content_filter", "{}"), Refused, 1, MODEL),
        (finishing("length", "{}"), CutOff, 1, "DESCARTES_MAX_TOKENS"),
    ]) {
        let (_service, client) = start(None, reply).await;
        assert_fails(&client, kind, tries, setting).await;
    }
}
