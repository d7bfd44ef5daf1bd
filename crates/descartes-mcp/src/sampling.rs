//! The client's own model, as a [`Reasoner`].

#![expect(deprecated, reason = "clients on revisions before 2026-07-28 still offer sampling")]

use descartes_backends::{BackendError, Chat, ErrorKind, Meter, Reasoner, async_trait};
use descartes_engine::Settings;
use rmcp::model::{
    ClientResult, CreateMessageRequest, CreateMessageRequestParams, CreateMessageResult,
    SamplingMessage, ServerRequest,
};
use rmcp::{Peer, RoleServer, ServiceError};

use crate::client;

/// How `sent_to` names the client, which alone knows where its model runs.
const RECIPIENT: &str = "the MCP client";
const WITHOUT_SAMPLING: &str = "set DESCARTES_ENGINE=host to let the agent do the doubting";

pub(crate) struct Sampler {
    peer: Peer<RoleServer>,
    max_tokens: u32,
}

impl Sampler {
    pub(crate) fn new(peer: Peer<RoleServer>, settings: &Settings) -> Self {
        Self { peer, max_tokens: settings.max_tokens }
    }

    fn request(&self, chat: &Chat) -> ServerRequest {
        let mut messages = vec![SamplingMessage::user_text(&chat.user)];
        if let Some(correction) = &chat.correction {
            messages.push(SamplingMessage::assistant_text(&correction.bad_reply));
            messages.push(SamplingMessage::user_text(correction.request()));
        }
        let params = CreateMessageRequestParams::new(messages, self.max_tokens);
        ServerRequest::CreateMessageRequest(CreateMessageRequest::new(
            params.with_system_prompt(&chat.system),
        ))
    }
}

#[async_trait]
impl Reasoner for Sampler {
    fn model(&self) -> String {
        "the client's model".into()
    }

    /// Nothing is retried: each request may cost the user a prompt, and a refusal is their word.
    /// The engine keeps the time.
    async fn complete(&self, chat: &Chat, meter: &Meter) -> Result<String, BackendError> {
        meter.record_request(RECIPIENT);
        let (kind, cause) = match client::ask(&self.peer, self.request(chat)).await {
            Ok(ClientResult::CreateMessageResult(result)) => return whole_text(&result),
            Ok(_) => (ErrorKind::Malformed, "answered a sampling request with no message".into()),
            Err(ServiceError::McpError(error)) => (
                ErrorKind::Rejected,
                format!("refused a sampling request ({:.300})", error.message),
            ),
            Err(cause) => (ErrorKind::Unreachable, format!("could not be asked ({cause})")),
        };
        let remedy = format!("Allow sampling in the client, or {WITHOUT_SAMPLING}");
        Err(BackendError::new(kind, format!("The MCP client {cause}"), remedy))
    }
}

fn whole_text(result: &CreateMessageResult) -> Result<String, BackendError> {
    let blocks = result.message.content.iter().filter_map(|block| block.as_text());
    let text: String = blocks.map(|block| block.text.as_str()).collect();
    if result.stop_reason.as_deref() == Some(CreateMessageResult::STOP_REASON_END_MAX_TOKEN) {
        let cause = "The client's model was cut off at its token limit";
        Err(BackendError::new(ErrorKind::CutOff, cause, "Raise DESCARTES_MAX_TOKENS"))
    } else if text.trim().is_empty() {
        let remedy = format!("Try again, or {WITHOUT_SAMPLING}");
        Err(BackendError::new(ErrorKind::Empty, "The client's model sent no text", remedy))
    } else {
        Ok(text)
    }
}
