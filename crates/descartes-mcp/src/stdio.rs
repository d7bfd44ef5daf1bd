//! The transport: one JSON-RPC message a line.
//!
//! rmcp's own reader drops a line that it cannot parse, so a call nested too deeply or holding half
//! a surrogate pair would never be answered. This one answers every request whose id it can find.

use std::io::{self, BufRead, Read};
use std::thread;

use descartes_core::limits;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use tokio::io::{Empty, Stdout};
use tokio::sync::mpsc::{self, Receiver};

/// Room for the largest `context`, even with most of it escaped.
const LONGEST_LINE: usize = 4 * limits::CONTEXT_BYTES;

enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    Unreadable(RequestId, ErrorData),
}

pub(crate) struct Stdio {
    incoming: Receiver<Incoming>,
    outgoing: AsyncRwTransport<RoleServer, Empty, Stdout>,
    has_asked_client: bool,
}

impl Stdio {
    pub(crate) fn open() -> Self {
        let (sender, incoming) = mpsc::channel(1);
        // A thread of its own, since a read cannot be cancelled and would hold up the runtime's end.
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Ok(Some(line)) = read_line(&mut input) {
                if parse(&line).is_some_and(|parsed| sender.blocking_send(parsed).is_err()) {
                    break;
                }
            }
        });
        let outgoing = AsyncRwTransport::new(tokio::io::empty(), tokio::io::stdout());
        Self { incoming, outgoing, has_asked_client: false }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.has_asked_client |= matches!(message, JsonRpcMessage::Request(_));
        self.outgoing.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            match self.incoming.recv().await? {
                Incoming::Message(message) => match *message {
                    // A stray response during the handshake would end the session.
                    JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)
                        if !self.has_asked_client => {}
                    message => return Some(message),
                },
                Incoming::Unreadable(id, error) => {
                    // Spawned, so that it is sent even if this future is dropped.
                    let refusal = self.send(ServerJsonRpcMessage::error(error, Some(id)));
                    let _ = tokio::spawn(refusal).await;
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.outgoing.close().await
    }
}

/// The next line, or as much of it as shows that it is too long.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line)?;
    if line.len() > LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then_some(line))
}

/// `None` for a line that is neither a message nor a request that can be refused.
fn parse(line: &[u8]) -> Option<Incoming> {
    let is_too_long = line.len() > LONGEST_LINE;
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let problem = if is_too_long {
        let (most, context) = (LONGEST_LINE >> 20, limits::CONTEXT_BYTES >> 20);
        format!(
            "the message is past the limit of {most} MiB: `context` takes at most {context} MiB"
        )
    } else {
        match serde_json::from_slice(line) {
            Ok(message) => return Some(Incoming::Message(message)),
            Err(cause) => format!(
                "the message cannot be read ({cause}): send a JSON-RPC 2.0 request in valid \
                 Unicode, with nesting within the limit of {}",
                limits::JSON_DEPTH
            ),
        }
    };
    let mut envelope = Envelope::default();
    // What was read before the fault is all that is wanted.
    let _ = serde_json::Deserializer::from_slice(line).deserialize_map(&mut envelope);
    let id = envelope.id.filter(|_| envelope.has_method)?;
    Some(Incoming::Unreadable(id, ErrorData::invalid_request(problem, None)))
}

/// The top level of a message, read without looking into its parameters.
#[derive(Default)]
struct Envelope {
    id: Option<RequestId>,
    has_method: bool,
}

impl<'de> Visitor<'de> for &mut Envelope {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a JSON-RPC message")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            self.has_method |= name == "method";
            if name == "id" {
                self.id = fields.next_value()?;
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
