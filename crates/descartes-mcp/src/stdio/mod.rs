//! The transport: one JSON-RPC message a line, or on 2025-03-26 one batch.
//!
//! rmcp's own transport knows no batches, and leaves some lines that it cannot parse unanswered.

mod batches;
mod incoming;
mod output;

use std::collections::VecDeque;
use std::{io, thread};

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, JsonRpcMessage, ProtocolVersion,
    ServerJsonRpcMessage, ServerResult,
};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio::sync::mpsc::{self, Receiver};

use self::batches::{Batch, Batches};
use self::incoming::{Fault, Incoming, Line};
use self::output::Output;

pub(crate) struct Stdio {
    lines: Receiver<Line>,
    output: Output,
    /// Messages that were read, and that the server has yet to take.
    ready: VecDeque<ClientJsonRpcMessage>,
    batches: Batches,
    /// What `initialize` settled on. From 2026-07-28 there is no such request.
    revision: Option<ProtocolVersion>,
    has_asked_client: bool,
}

impl Stdio {
    pub(crate) fn open() -> Self {
        let (sender, lines) = mpsc::channel(1);
        // A thread of its own, since a read cannot be cancelled and would hold up the runtime's end.
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Ok(Some(line)) = incoming::read_line(&mut input) {
                if incoming::parse(&line).is_some_and(|it| sender.blocking_send(it).is_err()) {
                    break;
                }
            }
        });
        Self {
            lines,
            output: Output::open(),
            ready: VecDeque::new(),
            batches: Batches::default(),
            revision: None,
            has_asked_client: false,
        }
    }

    /// Queues the line's messages, and returns the reply if the server is not needed for it.
    fn admit(&mut self, line: Line) -> Option<Value> {
        match line {
            Line::Single(Ok(message)) => {
                self.ready.push_back(*message);
                None
            }
            Line::Single(Err(fault)) => Some(self.refusal(fault)),
            Line::Batch(members) if self.revision == Some(ProtocolVersion::V_2025_03_26) => {
                self.admit_batch(members)
            }
            Line::Batch(_) => Some(self.refusal(Fault::invalid(
                None,
                "only a session on revision 2025-03-26 takes a batch: send one message a line",
            ))),
        }
    }

    fn admit_batch(&mut self, members: Vec<Incoming>) -> Option<Value> {
        let mut batch = Batch::default();
        for member in members {
            match member.and_then(|message| self.await_reply(*message, &mut batch)) {
                Ok(message) => self.ready.push_back(message),
                Err(fault) => batch.replies.push(self.refusal(fault)),
            }
        }
        self.batches.open(batch)
    }

    fn await_reply(
        &self,
        message: ClientJsonRpcMessage,
        batch: &mut Batch,
    ) -> Result<ClientJsonRpcMessage, Fault> {
        if let JsonRpcMessage::Request(request) = &message {
            let refuse = |problem| Err(Fault::invalid(Some(json!(request.id)), problem));
            if matches!(request.request, ClientRequest::InitializeRequest(_)) {
                return refuse("`initialize` cannot be part of a batch");
            }
            // The server would answer only one of the two, and the batch would never end.
            if self.batches.is_awaiting(&request.id) || !batch.awaited.insert(request.id.clone()) {
                return refuse("another request has this id: give each its own");
            }
        }
        Ok(message)
    }

    /// Where the id is unknown, JSON-RPC puts null. From 2025-11-25, MCP leaves it out instead.
    fn refusal(&self, Fault { id, error }: Fault) -> Value {
        let is_early = |it: &ProtocolVersion| it.as_str() < ProtocolVersion::V_2025_11_25.as_str();
        match id.or(self.revision.as_ref().is_some_and(is_early).then_some(Value::Null)) {
            Some(id) => json!({"jsonrpc": "2.0", "id": id, "error": error}),
            None => json!({"jsonrpc": "2.0", "error": error}),
        }
    }

    /// A cancelled request gets no reply, so its batch must not wait for one.
    fn note_cancellation(&mut self, message: &ClientJsonRpcMessage) {
        if let JsonRpcMessage::Notification(sent) = message
            && let ClientNotification::CancelledNotification(cancelled) = &sent.notification
            && let Some(id) = &cancelled.params.request_id
            && let Some(replies) = self.batches.settle(id, None)
        {
            self.output.write(&replies);
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => {
                if let ServerResult::InitializeResult(greeting) = &response.result {
                    self.revision = Some(greeting.protocol_version.clone());
                }
                Some(&response.id)
            }
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            JsonRpcMessage::Request(_) => {
                self.has_asked_client = true;
                None
            }
            JsonRpcMessage::Notification(_) => None,
        };
        let written = match answered.filter(|id| self.batches.is_awaiting(id)) {
            Some(id) => {
                self.batches.settle(id, Some(json!(message))).map(|it| self.output.write(&it))
            }
            None => Some(self.output.write(&message)),
        };
        written.unwrap_or_else(|| self.output.flush()).wait()
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            match self.ready.pop_front() {
                // A stray response during the handshake would end the session.
                Some(JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_))
                    if !self.has_asked_client => {}
                Some(message) => {
                    self.note_cancellation(&message);
                    return Some(message);
                }
                None => {
                    let line = self.lines.recv().await?;
                    if let Some(reply) = self.admit(line) {
                        // Waiting keeps a client that does not read from piling up replies.
                        let _ = self.output.write(&reply).wait().await;
                    }
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        for replies in self.batches.abandon() {
            self.output.write(&replies);
        }
        self.output.flush().wait().await
    }
}
