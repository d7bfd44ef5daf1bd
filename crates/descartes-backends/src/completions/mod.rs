//! The `/chat/completions` protocol. A provider that speaks it declares only its [`Dialect`].

mod answer;
mod dialect;
mod thinking;

use std::sync::Mutex;

use serde_json::{Value, json};

use self::dialect::Streaming;
pub(crate) use self::dialect::{CapField, Dialect, SchemaPlace};
use crate::cap::Cap;
use crate::{BackendError, Chat, Endpoint, ErrorKind, Http, Meter, Response, lock, setting};

pub(crate) const PATH: &str = "/chat/completions";

/// Prose and code run at about four characters a token, so twice that suggests lost text.
const SUSPECT_CHARS_PER_TOKEN: u64 = 8;
/// No server's context is so small that it would cut a shorter prompt.
const SHORTEST_CUT_PROMPT: u64 = 8000;

/// One model on one server.
#[derive(Debug)]
pub(crate) struct Completions {
    http: Http,
    endpoint: Endpoint,
    model: Option<String>,
    cap: Cap,
    /// Starts as declared, and follows what the server turns out to accept.
    dialect: Mutex<Dialect>,
}

enum Outcome {
    Answer(String),
    AskAgainIn(Dialect),
}

impl Completions {
    pub(crate) fn new(
        http: Http,
        endpoint: Endpoint,
        model: Option<String>,
        max_tokens: u32,
        dialect: Dialect,
    ) -> Result<Self, BackendError> {
        let (model, cap) = (setting::model(model), Cap::new(max_tokens)?);
        Ok(Self { http, endpoint, model, cap, dialect: Mutex::new(dialect) })
    }

    /// Another model on the same server.
    pub(crate) fn sibling(&self, model: String, dialect: Dialect) -> Self {
        let (http, endpoint) = (self.http.clone(), self.endpoint.clone());
        let dialect = Mutex::new(dialect);
        Self { http, endpoint, model: Some(model), cap: self.cap.afresh(), dialect }
    }

    pub(crate) fn model(&self) -> String {
        self.model.clone().unwrap_or_else(|| format!("the model at {}", self.endpoint.host()))
    }

    pub(crate) async fn complete(
        &self,
        chat: &Chat,
        meter: &Meter,
    ) -> Result<String, BackendError> {
        let mut dialect = *lock(&self.dialect);
        // The cap is lowered once, and each of the dialect's fields moves one way, so this ends.
        loop {
            let cap = self.cap.to_send(&self.model(), meter);
            let body = self.request(chat, dialect, cap);
            let read = |response: &Response<'_>| self.read(response, chat, dialect, cap, meter);
            match self.http.post(&self.endpoint, &body, meter, read).await? {
                Outcome::AskAgainIn(other) => dialect = other,
                Outcome::Answer(text) => {
                    let mut known = lock(&self.dialect);
                    // A chat with no schema shows nothing about where one may go.
                    let schema = if chat.schema.is_some() { dialect.schema } else { known.schema };
                    *known = Dialect { schema, ..dialect };
                    return Ok(text);
                }
            }
        }
    }

    /// No temperature is sent: reasoning models reject any but their own.
    fn request(&self, chat: &Chat, dialect: Dialect, cap: u32) -> Value {
        let mut body = json!({});
        if let Some(model) = &self.model {
            body["model"] = json!(model);
        }
        let cap_field = match dialect.cap_field {
            CapField::MaxTokens => "max_tokens",
            CapField::MaxCompletionTokens => "max_completion_tokens",
        };
        body[cap_field] = json!(cap);
        if dialect.streaming == Streaming::On {
            body["stream"] = json!(true);
            body["stream_options"] = json!({"include_usage": true});
        }
        if let Some(effort) = dialect.effort {
            body["reasoning_effort"] = json!(effort);
        }

        let mut system = chat.system.clone();
        match (&chat.schema, dialect.schema) {
            (Some(shape), SchemaPlace::ResponseFormat) => {
                body["response_format"] = json!({
                    "type": "json_schema",
                    "json_schema": {"name": shape.name, "strict": true, "schema": shape.schema},
                });
            }
            (Some(shape), SchemaPlace::Prompt) => {
                system +=
                    &format!("\n\nReply only with JSON that fits this schema:\n{}", shape.schema);
            }
            (None, _) => {}
        }

        let turns = std::iter::once(("system", system)).chain(chat.turns());
        body["messages"] =
            turns.map(|(role, text)| json!({"role": role, "content": text})).collect();
        body
    }

    fn read(
        &self,
        response: &Response<'_>,
        chat: &Chat,
        dialect: Dialect,
        cap: u32,
        meter: &Meter,
    ) -> Result<Outcome, BackendError> {
        if let Some(body) = response.body() {
            self.record_usage(&body["usage"], chat, meter);
        }
        match response.json() {
            Ok(body) => answer::read(body, self, cap).map(Outcome::Answer),
            Err(error) if error.kind() == ErrorKind::Rejected => {
                let other = dialect.after_complaint(&response.complaint(), chat);
                let lowered = || self.cap.lower(cap, response).then_some(dialect);
                let other = other.or_else(lowered).ok_or(error)?;
                if other.schema != dialect.schema {
                    let host = self.endpoint.host();
                    meter
                        .warn(format!("{host} rejected a reply schema, so it went in the prompt."));
                }
                Ok(Outcome::AskAgainIn(other))
            }
            Err(error) => Err(error),
        }
    }

    fn record_usage(&self, usage: &Value, chat: &Chat, meter: &Meter) {
        let input = usage["prompt_tokens"].as_u64().unwrap_or(0);
        meter.record_tokens(input, usage["completion_tokens"].as_u64().unwrap_or(0));
        if let Some(dollars) = usage["cost"].as_f64() {
            meter.record_cost(dollars);
        }
        // Ollama drops what does not fit its context, and only this count gives that away.
        let visible = chat.system.chars().chain(chat.user.chars()).filter(|c| !c.is_whitespace());
        let sent = visible.count() as u64;
        if input > 0 && sent > SHORTEST_CUT_PROMPT && input < sent / SUSPECT_CHARS_PER_TOKEN {
            meter.warn(format!(
                "{} counted far fewer tokens than it was sent, so it may have dropped part of a \
                 prompt. Give the model a larger context (OLLAMA_CONTEXT_LENGTH for Ollama).",
                self.endpoint.host()
            ));
        }
    }
}
