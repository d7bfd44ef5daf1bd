//! Loopback stand-ins for every provider, and scripted models for them to serve.

use std::fs;

use descartes_backends::{BackendError, Chat, Meter, Reasoner, async_trait};
use descartes_engine::Descartes;
use serde_json::{Value, json};
use wiremock::matchers::{method, path};
use wiremock::{Mock, MockServer, Request, Respond, ResponseTemplate};

use crate::support::*;

pub(crate) const QUESTION: &str = "What is the row size limit in Quillbase?";
pub(crate) const ANSWER: &str = "Quillbase limits the size of a row to 2 MB.";
pub(crate) const PAGE: &str = "https://example.org/limits";

/// Every provider's address is `server`, so that no choice of engine can send anything elsewhere.
pub(crate) fn start_at(project: &Project, server: &MockServer, vars: &[(&str, &str)]) -> Descartes {
    let (origin, v1) = (server.uri(), format!("{}/v1", server.uri()));
    let program = project.path("claude").display().to_string();
    let addresses = [
        ("FIREWORKS_BASE_URL", &*v1),
        ("OPENROUTER_BASE_URL", &*v1),
        ("ANTHROPIC_BASE_URL", &*origin),
        ("EXA_BASE_URL", &*origin),
        ("DESCARTES_CLAUDE_PROGRAM", &*program),
    ];
    Descartes::new(project.settings(&[&addresses, vars].concat()))
}

pub(crate) async fn mount_at(server: &MockServer, route: &str, responder: impl Respond + 'static) {
    Mock::given(method("POST")).and(path(route)).respond_with(responder).mount(server).await;
}

pub(crate) async fn serve_exa(responder: impl Respond + 'static) -> MockServer {
    let server = MockServer::start().await;
    mount_at(&server, "/search", responder).await;
    server
}

/// One result as Exa sends it today, with no `score`.
pub(crate) fn page(highlight: &str) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(json!({
        "results": [{"id": "d1", "url": PAGE, "title": "Notes", "highlights": [highlight]}],
        "costDollars": {"total": 0.007},
    }))
}

pub(crate) fn body(request: &Request) -> Value {
    request.body_json().unwrap()
}

pub(crate) async fn sent_to(server: &MockServer, route: &str) -> Vec<Value> {
    let all = requests(server).await;
    all.iter().filter(|request| request.url.path() == route).map(body).collect()
}

/// A model that raises `doubt` until it has been examined, prunes nothing, and gives `judge`'s
/// answer. It keeps no state, so it can stand for every member of a panel.
pub(crate) fn model(
    doubt: Value,
    judge: impl Fn(&Request) -> Value + Send + Sync,
) -> impl Fn(&Request) -> ResponseTemplate + Send + Sync {
    move |request| {
        let user = body(request)["messages"][1]["content"].as_str().unwrap().to_owned();
        let task = serde_json::Deserializer::from_str(&user).into_iter::<Value>().next();
        let task = task.unwrap().unwrap();
        says(match task["kind"].as_str().unwrap() {
            "raise" if user.contains(doubt["claim"].as_str().unwrap()) => no_doubts(),
            "raise" => json!({"doubts": [doubt]}),
            "prune" => json!({"drop": []}),
            "judge" => {
                let mut answer = judge(request);
                answer["id"] = task["doubts"][0]["id"].clone();
                json!({"answers": [answer]})
            }
            _ => json!({"edits": []}),
        })
    }
}

pub(crate) fn doubt(kind: &str, question: &str, claim: &str) -> Value {
    json!({"operator": "assumption", "kind": kind, "doubt": question, "claim": claim})
}

pub(crate) fn world_doubt() -> Value {
    doubt("world", QUESTION, "A Quillbase row holds 2 MB.")
}

pub(crate) fn citing(status: &str, source: &str, quote: &str) -> Value {
    let citations = json!([{"source": source, "quote": quote}]);
    json!({"status": status, "resolution": "So it says.", "citations": citations})
}

/// A client's model, which gives this reply or never answers.
pub(crate) struct Sampler(pub(crate) Option<Value>);

#[async_trait]
impl Reasoner for Sampler {
    fn model(&self) -> String {
        "the client's model".into()
    }

    async fn complete(&self, _: &Chat, meter: &Meter) -> Result<String, BackendError> {
        meter.record_request("the client");
        match &self.0 {
            Some(reply) => Ok(reply.to_string()),
            None => std::future::pending().await,
        }
    }
}

/// Every byte of the database and its journals.
pub(crate) fn stored(project: &Project) -> String {
    let files = fs::read_dir(project.path("data")).unwrap().map(|entry| entry.unwrap().path());
    let bytes = files.filter(|file| file.is_file()).flat_map(|file| fs::read(file).unwrap());
    String::from_utf8_lossy(&Vec::from_iter(bytes)).into()
}
