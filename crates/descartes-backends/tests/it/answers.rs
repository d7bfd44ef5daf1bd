//! What comes back from a call that works, and what it costs.

use descartes_backends::{Chat, Metered, Reasoner};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn leading_thoughts_are_removed() {
    let parts = json!([{"type": "thinking", "text": "hm"}, {"type": "text", "text": "Yes"}]);
    for content in [
        json!("\n<think>9 = 2*4 + 1</think>\n\nYes\n"),
        json!("<think>a</think><think>b</think>Yes"),
        json!("The template opened this.\n</think>\nYes"),
        parts,
    ] {
        assert_eq!(Provider::replying(saying(content)).await.ask().await.unwrap(), "Yes");
    }
}

#[tokio::test]
async fn an_answer_that_quotes_thinking_tags_stays_exact() {
    for answer in [r#"{"quote":"<think>x</think>"}"#, r#"Here: {"quote":"split('</think>')"}"#] {
        for content in [answer.to_owned(), format!("<think>hm</think>{answer}")] {
            assert_eq!(Provider::replying(saying(content)).await.ask().await.unwrap(), answer);
        }
    }
}

#[tokio::test]
async fn the_meter_counts_failures_too_and_is_drained() {
    let usage = json!({"prompt_tokens": 7, "completion_tokens": 1, "cost": 0.25});
    let reply = ok(json!({"choices": [{"message": {"content": "Yes"}}], "usage": usage}));
    let provider = Provider::replying(reply).await;
    provider.once(finishing("length", "Ye")).await;
    provider.ask().await.unwrap_err();
    provider.once(failing(503, "busy")).await;
    provider.ask().await.unwrap();
    provider.ask().await.unwrap();

    let mut expected = Metered::default();
    (expected.requests, expected.input_tokens, expected.output_tokens) = (4, 34, 7);
    expected.cost = Some(0.5);
    expected.sent_to = vec![provider.server.address().to_string()];
    assert_eq!(provider.meter.clone().take(), expected);
    assert_eq!(provider.meter.take(), Metered::default());
}

#[tokio::test]
async fn a_prompt_that_was_silently_cut_gets_one_warning() {
    let provider = Provider::replying(saying("Yes")).await;
    let long = Chat::new("", "word ".repeat(4000));
    for _ in 0..2 {
        provider.client.complete(&long, &provider.meter).await.unwrap();
    }
    let Metered { warnings, cost, .. } = provider.meter.take();
    assert!(matches!(&warnings[..], [only] if only.contains("OLLAMA_CONTEXT_LENGTH")));
    assert_eq!(cost, None);
}
