//! A loopback stand-in for the Anthropic Messages API, which plays the model from a script.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use super::PATIENCE;
use crate::process::Running;
use crate::text::items;

/// What the model does next.
pub(super) enum Turn {
    UseTool { name: String, input: Value },
    Say(String),
}

pub(super) struct MessagesApi(Server);

impl MessagesApi {
    pub(super) fn start() -> Result<Self> {
        Ok(Self(Server::http("127.0.0.1:0").map_err(anyhow::Error::from_boxed)?))
    }

    pub(super) fn url(&self) -> String {
        format!("http://{}", self.0.server_addr())
    }

    /// Answers each request for a message with `model`, until `client` ends.
    pub(super) fn serve(
        &self,
        mut client: Running,
        mut model: impl FnMut(&Value) -> Result<Turn>,
    ) -> Result<()> {
        let start = Instant::now();
        let mut turns = 0;
        while !client.has_succeeded()? {
            ensure!(start.elapsed() < PATIENCE, "the client did not end within {PATIENCE:?}");
            let Some(mut request) = self.0.recv_timeout(Duration::from_millis(20))? else {
                continue;
            };
            let (status, content_type, body) = match request.url().split('?').next() {
                Some("/v1/messages") => {
                    turns += 1;
                    let asked: Value = serde_json::from_reader(request.as_reader())?;
                    (200, "text/event-stream", stream(turns, &asked["model"], model(&asked)?))
                }
                Some("/v1/messages/count_tokens") => {
                    (200, "application/json", json!({"input_tokens": 1}).to_string())
                }
                _ => (404, "text/plain", String::new()),
            };
            let header = Header::from_bytes("content-type", content_type)
                .map_err(|()| anyhow!("`{content_type}` is not a header value"))?;
            request.respond(
                Response::from_string(body).with_status_code(status).with_header(header),
            )?;
        }
        Ok(())
    }
}

/// The `tool_result` blocks of a request: all that the model has been shown of its calls.
pub(super) fn tool_results(request: &Value) -> impl Iterator<Item = &Value> {
    blocks(request, "tool_result")
}

/// The `tool_use` blocks of a request: the calls that the model has made.
pub(super) fn tool_uses(request: &Value) -> impl Iterator<Item = &Value> {
    blocks(request, "tool_use")
}

fn blocks<'a>(request: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    items(&request["messages"])
        .flat_map(|message| items(&message["content"]))
        .filter(move |block| block["type"] == kind)
}

fn stream(number: u32, model: &Value, turn: Turn) -> String {
    let (block, delta, stop_reason) = match turn {
        Turn::UseTool { name, input } => (
            json!({"type": "tool_use", "id": format!("toolu_{number}"), "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
        Turn::Say(text) => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": text}),
            "end_turn",
        ),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({
        "id": format!("msg_{number}"), "type": "message", "role": "assistant",
        "model": model, "content": [], "usage": usage,
    });
    [
        ("message_start", json!({"message": message})),
        ("content_block_start", json!({"index": 0, "content_block": block})),
        ("content_block_delta", json!({"index": 0, "delta": delta})),
        ("content_block_stop", json!({"index": 0})),
        ("message_delta", json!({"delta": {"stop_reason": stop_reason}, "usage": usage})),
        ("message_stop", json!({})),
    ]
    .map(|(event, mut data)| {
        data["type"] = event.into();
        format!("event: {event}\ndata: {data}\n\n")
    })
    .concat()
}
