//! A stand-in for Exa, which refuses what Exa refuses.

use std::sync::Arc;
use std::time::Duration;

use descartes_backends::{BackendError, Meter};
use descartes_exa::{Depth, Exa, Findings, Options, Question};
use serde_json::{Value, json};
use wiremock::matchers::{method, path};
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

pub(crate) const KEY: &str = "exa-key-for-tests";
pub(crate) const QUESTION: &str = "What is the row size limit in Quillbase?";
pub(crate) const ANSWER: &str = "Quillbase limits the size of a row to 2 MB.";

pub(crate) fn hit(url: &str, highlight: &str) -> Value {
    json!({"id": url, "url": url, "title": null, "highlights": [highlight]})
}

pub(crate) fn results(hits: impl IntoIterator<Item = Value>) -> ResponseTemplate {
    let body = json!({"results": Vec::from_iter(hits), "costDollars": {"total": 0.007}});
    ResponseTemplate::new(200).set_body_json(body)
}

pub(crate) fn answer() -> ResponseTemplate {
    results([hit("https://example.org/limits", ANSWER)])
}

pub(crate) fn refusal(status: u16, tag: &str) -> ResponseTemplate {
    let body = json!({"requestId": "r1", "error": format!("{tag} for {KEY}"), "tag": tag});
    ResponseTemplate::new(status).set_body_json(body)
}

pub(crate) async fn serve(response: ResponseTemplate) -> MockServer {
    let server = MockServer::start().await;
    answer_with(&server, response).await;
    server
}

/// Also forgets the requests so far.
pub(crate) async fn answer_with(server: &MockServer, response: ResponseTemplate) {
    server.reset().await;
    let respond = move |request: &Request| {
        let header = |name| request.headers.get(name).and_then(|value| value.to_str().ok());
        let bearer = header("authorization").and_then(|value| value.strip_prefix("Bearer "));
        if header("x-api-key").or(bearer) != Some(KEY) {
            refusal(401, "INVALID_API_KEY")
        } else if is_valid(&request.body_json().unwrap()) {
            response.clone()
        } else {
            refusal(400, "INVALID_REQUEST_BODY")
        }
    };
    Mock::given(method("POST")).and(path("/search")).respond_with(respond).mount(server).await;
}

fn is_valid(body: &Value) -> bool {
    let has_only = |object: &Value, known: &[&str]| {
        object.as_object().is_some_and(|fields| fields.keys().all(|name| known.contains(&&**name)))
    };
    has_only(body, &["query", "type", "numResults", "contents"])
        && has_only(&body["contents"], &["highlights", "text"])
        && has_only(&body["contents"]["highlights"], &["query", "maxCharacters"])
        && body["query"].as_str().is_some_and(|query| !query.is_empty())
        && matches!(body["type"].as_str(), Some("lite" | "auto" | "deep"))
        && matches!(body["numResults"].as_u64(), Some(1..=100))
}

pub(crate) fn client(server: &MockServer, adjust: impl FnOnce(&mut Options)) -> Exa {
    let mut options = Options::default();
    options.policy.retry_delay = Duration::from_millis(1);
    adjust(&mut options);
    Exa::new(Some(&server.uri()), KEY.into(), options).unwrap()
}

pub(crate) async fn ask(exa: &Exa, question: &str) -> Result<Arc<Findings>, BackendError> {
    exa.search(&Question::new(question).unwrap(), Depth::Quick, &Meter::default()).await
}

pub(crate) async fn findings(hits: impl IntoIterator<Item = Value>) -> Arc<Findings> {
    let server = serve(results(hits)).await;
    ask(&client(&server, |_| ()), QUESTION).await.unwrap()
}

pub(crate) async fn bodies(server: &MockServer) -> Vec<Value> {
    let requests = server.received_requests().await.unwrap();
    requests.iter().map(|request| request.body_json().unwrap()).collect()
}
