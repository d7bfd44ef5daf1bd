//! The panel's seats, and Fireworks' contract.

use descartes_backends::ErrorKind::*;
use descartes_backends::{Fireworks, Meter, Reasoner};
use futures_util::future::join_all;
use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use crate::service::*;
use crate::support::*;

const MODELS: &str = "DESCARTES_PANEL_MODELS";

fn error(status: u16, message: &str) -> ResponseTemplate {
    let error = json!({"message": message, "param": null, "code": "ERROR", "type": "error"});
    ResponseTemplate::new(status).set_body_json(json!({"error": error, "request_id": "r1"}))
}

fn rules(request: &Request, body: &Value) -> Option<ResponseTemplate> {
    let known = "model messages max_tokens max_completion_tokens response_format reasoning_effort \
                 thinking temperature prompt_cache_key";
    let both = |one: &str, other: &str| !body[one].is_null() && !body[other].is_null();
    if !has_bearer(request) {
        return Some(error(401, "unauthorized"));
    }
    let is_invalid = has_unknown_field(body, known)
        || !body["model"].is_string()
        || both("max_tokens", "max_completion_tokens")
        || both("reasoning_effort", "thinking")
        || body["reasoning_effort"] == "none";
    is_invalid.then(|| error(400, "invalid request"))
}

async fn service(reply: impl Fn(&Value) -> ResponseTemplate + Send + Sync + 'static) -> Service {
    Service::start("/inference/v1/chat/completions", rules, reply).await
}

/// Each model answers with its own name, unless that holds one of `retired`.
async fn service_without(retired: &'static [&str]) -> Service {
    service(|body| {
        let model = body["model"].as_str().unwrap();
        let is_retired = retired.iter().any(|name| model.contains(name));
        if is_retired { error(404, "Model not found") } else { saying(model) }
    })
    .await
}

fn panel(service: &Service, models: &[&str], size: usize) -> Vec<Fireworks> {
    let models: Vec<String> = models.iter().map(|&name| name.into()).collect();
    let url = service.url("/inference/v1");
    Fireworks::panel(http(), Some(&url), KEY.into(), &models, size, 500).unwrap()
}

fn names(panel: &[Fireworks]) -> Vec<String> {
    panel.iter().map(|seat| seat.model().replace("accounts/fireworks/routers/", "")).collect()
}

#[tokio::test]
async fn no_model_holds_two_seats() {
    let service = service_without(&[]).await;
    let families = ["glm-latest", "deepseek-flash-latest", "minimax-latest"];
    assert_eq!(names(&panel(&service, &[], 3)), families);
    assert_eq!(panel(&service, &[], 9).len(), 5);
    assert_eq!(names(&panel(&service, &["a", " a ", "", "b"], 3)), ["a", "b"]);

    let empty = Fireworks::panel(http(), Some(&service.url("")), KEY.into(), &[], 0, 500);
    assert_mentions(&empty.unwrap_err(), &["DESCARTES_PANEL_SIZE"]);
}

#[tokio::test]
async fn the_schema_goes_in_the_prompt_so_that_reasoning_stays_on() {
    let message = json!({"reasoning_content": "9=2*4+1", "content": r#"{"ok":true}"#});
    let reply = ok(json!({"choices": [{"finish_reason": "stop", "message": message}]}));
    let service = service(move |_| reply.clone()).await;
    let answer = panel(&service, &[], 1)[0].complete(&full_chat(), &Meter::default()).await;
    assert_eq!(answer.unwrap(), r#"{"ok":true}"#);
    let body = &service.bodies().await[0];
    assert!(body["messages"][0]["content"].as_str().unwrap().ends_with(&schema().to_string()));
    assert_eq!(body["response_format"], Value::Null);
}

#[tokio::test]
async fn a_model_that_rejects_the_effort_is_not_sent_it_again() {
    let service = service(|body| match body.get("reasoning_effort") {
        Some(_) => error(400, "reasoning_effort is not supported by this model"),
        None => saying("Yes"),
    })
    .await;
    let panel = panel(&service, &[], 1);
    for _ in 0..2 {
        assert_eq!(panel[0].complete(&chat(), &Meter::default()).await.unwrap(), "Yes");
    }
    assert_eq!(service.bodies().await.len(), 3);
}

#[tokio::test]
async fn a_retired_model_gives_way_to_one_unused_family_and_every_run_is_told() {
    let service = service_without(&["glm"]).await;
    let (panel, chat) = (panel(&service, &[], 3), chat());
    for requests in [8, 4] {
        let meter = Meter::default();
        for answer in join_all((0..4).map(|_| panel[0].complete(&chat, &meter))).await {
            assert!(answer.unwrap().ends_with("qwen-max-latest"));
        }
        let account = meter.take();
        let [warning] = &account.warnings[..] else { panic!("{account:?}") };
        assert!(["glm-latest", "qwen-max", MODELS].iter().all(|it| warning.contains(it)));
        assert!(account.requests <= requests);
    }
    assert_eq!(names(&panel), ["qwen-max-latest", "deepseek-flash-latest", "minimax-latest"]);
}

#[tokio::test]
async fn with_no_family_left_the_error_names_each_retired_model() {
    let service = service_without(&["glm", "deepseek", "qwen"]).await;
    let (panel, meter) = (panel(&service, &[], 3), Meter::default());
    assert!(panel[0].complete(&chat(), &meter).await.unwrap().ends_with("kimi-latest"));
    let error = panel[1].complete(&chat(), &meter).await.unwrap_err();
    assert_eq!(error.kind(), NotFound);
    assert_mentions(&error, &["deepseek-flash-latest", MODELS]);
    assert_eq!(meter.take().warnings.len(), 2);
}

#[tokio::test]
async fn a_listed_model_gives_way_only_to_another_on_the_list() {
    let service = service_without(&["old"]).await;
    let error = panel(&service, &["old-a", "b", "old-c"], 2)[0]
        .complete(&chat(), &Meter::default())
        .await
        .unwrap_err();
    assert_mentions(&error, &["old-a", "old-c", MODELS]);
    let asked: Vec<_> = service.bodies().await.iter().map(|it| it["model"].clone()).collect();
    assert_eq!(asked, ["old-a", "old-c"]);
}

#[tokio::test]
async fn each_documented_failure_is_an_error_that_keeps_the_seat() {
    let status = |status| error(status, &echo());
    for (reply, kind, tries, setting) in [
        (status(400), Rejected, 1, MODELS),
        (status(401), Unauthorized, 1, "FIREWORKS_API_KEY"),
        (status(402), Billing, 1, "FIREWORKS_API_KEY"),
        (status(403), Unauthorized, 1, "FIREWORKS_API_KEY"),
        (status(412), Billing, 1, "FIREWORKS_API_KEY"),
        (status(408), Unavailable, 3, "FIREWORKS_BASE_URL"),
        (status(429), RateLimited, 3, "DESCARTES_CONCURRENCY"),
        (status(503), Unavailable, 3, "FIREWORKS_BASE_URL"),
        (finishing("length", ""), CutOff, 1, "DESCARTES_MAX_TOKENS"),
        (saying("<think>First,"), CutOff, 1, "DESCARTES_MAX_TOKENS"),
        (saying("\n \n"), Empty, 1, MODELS),
    ] {
        let service = service(move |_| reply.clone()).await;
        let panel = panel(&service, &[], 1);
        assert_fails(&panel[0], kind, tries, setting).await;
        assert_eq!(names(&panel), ["glm-latest"]);
    }
    let service = service(move |_| status(404)).await;
    assert_fails(&panel(&service, &[], 3)[0], NotFound, 3, MODELS).await;
}
