//! A mock of a hosted provider, which checks each request by that provider's rules.

use descartes_backends::{Chat, ErrorKind, Http, Meter, Reasoner};
use serde_json::{Value, json};
use wiremock::matchers::{method, path};
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::support::*;

/// Gives the rejection that the real service would, if any.
pub(crate) type Rules = fn(&Request, &Value) -> Option<ResponseTemplate>;

pub(crate) struct Service(MockServer);

impl Service {
    /// Serves `route`, and answers with `reply` whatever `rules` let through.
    pub(crate) async fn start(
        route: &str,
        rules: Rules,
        reply: impl Fn(&Value) -> ResponseTemplate + Send + Sync + 'static,
    ) -> Self {
        let respond = move |request: &Request| {
            let body = request.body_json().unwrap();
            rules(request, &body).unwrap_or_else(|| reply(&body))
        };
        let server = MockServer::builder().start().await;
        Mock::given(method("POST")).and(path(route)).respond_with(respond).mount(&server).await;
        Self(server)
    }

    pub(crate) fn url(&self, base_path: &str) -> String {
        self.0.uri() + base_path
    }

    pub(crate) async fn bodies(&self) -> Vec<Value> {
        let requests = self.0.received_requests().await.unwrap();
        requests.iter().map(|request| request.body_json().unwrap()).collect()
    }
}

pub(crate) fn http() -> Http {
    Http::new(policy())
}

pub(crate) fn schema() -> Value {
    json!({
        "type": "object", "properties": {"ok": {"type": "boolean"}},
        "required": ["ok"], "additionalProperties": false,
    })
}

/// A chat that uses every part of a request.
pub(crate) fn full_chat() -> Chat {
    chat().with_schema("verdict", schema()).with_correction("yes", "not JSON")
}

/// An error message that repeats the key.
pub(crate) fn echo() -> String {
    format!("not for {KEY}")
}

pub(crate) fn has_header(request: &Request, name: &str, value: &str) -> bool {
    request.headers.get(name).is_some_and(|sent| sent == value)
}

pub(crate) fn has_bearer(request: &Request) -> bool {
    has_header(request, "authorization", &format!("Bearer {KEY}"))
}

/// Whether the object `body` has a field that is not among the space-separated `known`.
pub(crate) fn has_unknown_field(body: &Value, known: &str) -> bool {
    body.as_object().unwrap().keys().any(|field| !known.split(' ').any(|name| name == field))
}

/// The call fails as `kind` after `tries` requests, names `setting`, and shows no key.
pub(crate) async fn assert_fails(model: &dyn Reasoner, kind: ErrorKind, tries: u64, setting: &str) {
    let meter = Meter::default();
    let error = model.complete(&full_chat(), &meter).await.unwrap_err();
    let account = meter.take();
    assert_eq!((error.kind(), account.requests), (kind, tries), "{error}");
    assert_mentions(&error, &[setting]);
    assert!(!format!("{error:?} {account:?}").contains(KEY), "{error}");
}
