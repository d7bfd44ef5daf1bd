//! A key goes to its provider and nowhere else.

use descartes_backends::ErrorKind;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn an_echoed_key_is_masked() {
    let echo = format!("got Bearer {KEY}.");
    let escaped = echo.replace('/', "\\/");
    for reply in [
        failing(401, &echo),
        raw(500, &echo),
        raw(200, &echo),
        raw(401, format!(r#"{{"error":"{}"}}"#, echo.replace('-', "\\u002d"))),
        ok(json!({"choices": [{"message": {"refusal": echo}}]})),
        saying(echo.as_str()),
        saying(escaped),
    ] {
        let provider = Provider::replying(reply).await;
        let shown = format!("{:?} {:?}", provider.ask().await, provider.client);
        assert!(shown.contains("Bearer [key].") && !shown.contains("0123456789"), "{shown}");
    }
}

#[tokio::test]
async fn shortening_a_message_leaves_no_part_of_the_key() {
    let provider = Provider::replying(raw(401, "x".repeat(290) + KEY)).await;
    assert!(!provider.ask().await.unwrap_err().to_string().contains(&KEY[..6]));
}

#[tokio::test]
async fn a_short_key_is_masked_in_errors_but_does_not_damage_answers() {
    let mut provider = Provider::replying(saying("import ollama")).await;
    let url = format!("{}/v1", provider.server.uri());
    provider.client = client(policy(), &url, Some("ollama\n")).unwrap();
    assert_eq!(provider.ask().await.unwrap(), "import ollama");
    provider.once(failing(401, "bad key 'ollama'")).await;
    assert_mentions(&provider.ask().await.unwrap_err(), &["bad key '[key]'"]);
}

#[test]
fn a_misplaced_or_broken_key_is_refused_without_being_shown() {
    for (url, key) in
        [("http://me:s3cret@localhost", None), ("http://localhost", Some("s3cret\nx"))]
    {
        let error = client(policy(), url, key).unwrap_err();
        assert_mentions(&error, &["DESCARTES_API_KEY"]);
        assert!(!format!("{error:?}").contains("s3cret"));
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = Provider::replying(saying("Yes")).await;
    let location = format!("{}/v1/chat/completions", elsewhere.server.uri());
    let provider = Provider::replying(raw(307, "").insert_header("location", location)).await;
    let error = provider.ask().await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Redirected);
    assert_mentions(&error, &["DESCARTES_BASE_URL"]);
    assert!(elsewhere.requests().await.is_empty());
}
