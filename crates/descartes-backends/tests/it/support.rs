use std::time::Duration;

use descartes_backends::{BackendError, Chat, Http, Meter, OpenAiCompatible, Policy, Reasoner};
use serde_json::{Value, json};
use wiremock::matchers::{any, method, path};
use wiremock::{Mock, MockServer, Request, Respond, ResponseTemplate};

pub(crate) const KEY: &str = "test-key/0123456789";

/// A mock provider, and a client that is set up to call it.
pub(crate) struct Provider {
    pub(crate) server: MockServer,
    pub(crate) client: OpenAiCompatible,
    pub(crate) meter: Meter,
}

impl Provider {
    pub(crate) async fn replying(reply: impl Respond + 'static) -> Self {
        Self::under(policy(), reply).await
    }

    pub(crate) async fn under(policy: Policy, reply: impl Respond + 'static) -> Self {
        let server = MockServer::builder().start().await;
        let route = Mock::given(method("POST")).and(path("/v1/chat/completions"));
        route.respond_with(reply).mount(&server).await;
        let client = client(policy, &format!("{}/v1", server.uri()), Some(KEY)).unwrap();
        Self { server, client, meter: Meter::default() }
    }

    /// Answers the next request with `reply` instead.
    pub(crate) async fn once(&self, reply: ResponseTemplate) {
        let mock = Mock::given(any()).respond_with(reply).up_to_n_times(1).with_priority(1);
        mock.mount(&self.server).await;
    }

    pub(crate) async fn ask(&self) -> Result<String, BackendError> {
        self.client.complete(&chat(), &self.meter).await
    }

    pub(crate) async fn requests(&self) -> Vec<Request> {
        self.server.received_requests().await.unwrap()
    }

    pub(crate) async fn bodies(&self) -> Vec<Value> {
        self.requests().await.iter().map(|request| request.body_json().unwrap()).collect()
    }
}

pub(crate) fn policy() -> Policy {
    let mut policy = Policy::default();
    policy.retries = 2;
    policy.retry_delay = Duration::from_millis(1);
    policy
}

pub(crate) fn client(
    policy: Policy,
    base_url: &str,
    key: Option<&str>,
) -> Result<OpenAiCompatible, BackendError> {
    OpenAiCompatible::new(Http::new(policy), base_url, Some("m1".into()), key.map(Into::into), 500)
}

pub(crate) fn chat() -> Chat {
    Chat::new("Be brief.", "Is 9 odd?")
}

pub(crate) fn ok(body: Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(body)
}

pub(crate) fn finishing(reason: &str, content: impl Into<Value>) -> ResponseTemplate {
    ok(json!({
        "choices": [{"finish_reason": reason, "message": {"content": content.into()}}],
        "usage": {"prompt_tokens": 20, "completion_tokens": 5},
    }))
}

pub(crate) fn saying(content: impl Into<Value>) -> ResponseTemplate {
    finishing("stop", content)
}

pub(crate) fn failing(status: u16, message: &str) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_json(json!({"error": {"message": message}}))
}

pub(crate) fn raw(status: u16, body: impl Into<String>) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_string(body)
}

#[track_caller]
pub(crate) fn assert_mentions(error: &BackendError, phrases: &[&str]) {
    for phrase in phrases {
        assert!(error.to_string().contains(phrase), "{phrase:?} is not in: {error}");
    }
}
