//! What the provider receives.

use descartes_backends::{ErrorKind, Http, OpenAiCompatible, Reasoner};
use serde_json::{Value, json};
use wiremock::Request;

use crate::support::*;

#[tokio::test]
async fn a_request_holds_the_chat_and_nothing_else() {
    let provider = Provider::replying(saying("{}")).await;
    let schema = json!({"type": "object"});
    let chat = chat().with_schema("v", schema.clone()).with_correction("Sure!", "not JSON");
    provider.client.complete(&chat, &provider.meter).await.unwrap();

    let again = chat.correction.unwrap().request();
    assert!(again.contains("not JSON"));
    let expected = json!({
        "model": "m1",
        "max_tokens": 500,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "v", "strict": true, "schema": schema},
        },
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": "Is 9 odd?"},
            {"role": "assistant", "content": "Sure!"},
            {"role": "user", "content": again},
        ],
    });
    assert_eq!(provider.bodies().await, [expected]);
    assert_eq!(provider.requests().await[0].headers["authorization"], format!("Bearer {KEY}"));
}

#[tokio::test]
async fn a_local_server_needs_no_model_and_no_key() {
    let mut provider = Provider::replying(saying("Yes")).await;
    let url = format!("{}/v1", provider.server.uri());
    provider.client = OpenAiCompatible::new(Http::new(policy()), &url, None, None, 9).unwrap();
    provider.ask().await.unwrap();
    assert_eq!(provider.bodies().await[0].get("model"), None);
    assert!(!provider.requests().await[0].headers.contains_key("authorization"));

    provider.once(failing(401, "who?")).await;
    assert_mentions(&provider.ask().await.unwrap_err(), &["No key was sent"]);
}

#[tokio::test]
async fn the_usual_spellings_of_a_base_url_all_work() {
    let mut provider = Provider::replying(saying("Yes")).await;
    for end in ["/v1/", "/v1 ", "/v1/chat/completions", "/v1?api-version=2"] {
        provider.client = client(policy(), &(provider.server.uri() + end), None).unwrap();
        assert_eq!(provider.ask().await.unwrap(), "Yes");
    }
    assert_eq!(provider.requests().await[3].url.query(), Some("api-version=2"));
}

#[test]
fn unusable_settings_are_named() {
    for url in ["", "localhost:11434/v1", "ftp://localhost", "http://"] {
        let error = client(policy(), url, None).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Configuration);
        assert_mentions(&error, &["DESCARTES_BASE_URL", "http://"]);
    }
    let no_room = OpenAiCompatible::new(Http::new(policy()), "http://localhost", None, None, 0);
    assert_mentions(&no_room.unwrap_err(), &["DESCARTES_MAX_TOKENS"]);
}

#[tokio::test]
async fn rejected_fields_are_replaced_and_not_sent_again() {
    let provider = Provider::replying(|request: &Request| {
        let body: Value = request.body_json().unwrap();
        match ["max_tokens", "response_format"].iter().find(|field| body.get(field).is_some()) {
            Some(field) => {
                let error = json!({"error": {"param": field, "code": "unsupported_parameter"}});
                raw(400, error.to_string())
            }
            None => saying("{}"),
        }
    })
    .await;
    let chat = chat().with_schema("v", json!({"type": "object"}));
    for _ in 0..2 {
        provider.client.complete(&chat, &provider.meter).await.unwrap();
    }

    let bodies = provider.bodies().await;
    assert_eq!(bodies.len(), 4);
    assert_eq!(bodies[3]["max_completion_tokens"], 500);
    assert!(
        bodies[3]["messages"][0]["content"].as_str().unwrap().ends_with(r#"{"type":"object"}"#)
    );
    assert_eq!(provider.meter.take().warnings.len(), 1);
}

#[tokio::test]
async fn a_server_that_rejects_every_dialect_is_given_up_on() {
    let complaint = failing(400, "max_tokens, max_completion_tokens, response_format");
    let provider = Provider::replying(complaint).await;
    let chat = chat().with_schema("v", json!({}));
    let error = provider.client.complete(&chat, &provider.meter).await.unwrap_err();
    assert_eq!((error.kind(), provider.requests().await.len()), (ErrorKind::Rejected, 3));
}
