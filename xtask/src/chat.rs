//! A `/chat/completions` server on loopback. It owns its sockets, so that it can count
//! connections, break one on purpose, and answer any number at once.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::Result;
use serde_json::{Value, json};

use crate::text::text;

pub(crate) enum Reply {
    Http { status: u16, body: String },
    HangUp,
}

impl Reply {
    pub(crate) fn saying(content: &str, finish_reason: &str) -> Self {
        let choice = json!({"finish_reason": finish_reason, "message": {"content": content}});
        Self::Http { status: 200, body: json!({"choices": [choice]}).to_string() }
    }

    pub(crate) fn failing(status: u16, message: &str) -> Self {
        Self::Http { status, body: json!({"error": {"message": message}}).to_string() }
    }
}

/// The task that the body of a request puts to the model.
pub(crate) fn task_in(body: &[u8]) -> Result<Value> {
    let request: Value = serde_json::from_slice(body)?;
    Ok(serde_json::from_str(text(&request["messages"][1]["content"]))?)
}

/// It listens until this process ends.
pub(crate) struct Server {
    address: SocketAddr,
    connections: Arc<AtomicUsize>,
}

impl Server {
    /// Answers each request's body with `model`.
    pub(crate) fn start(
        model: impl Fn(&[u8]) -> Result<Reply> + Clone + Send + 'static,
    ) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let server = Self { address: listener.local_addr()?, connections: Arc::default() };
        let connections = Arc::clone(&server.connections);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                connections.fetch_add(1, Ordering::Relaxed);
                let model = model.clone();
                thread::spawn(move || serve(&stream, model));
            }
        });
        Ok(server)
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    pub(crate) fn connections(&self) -> usize {
        self.connections.load(Ordering::Relaxed)
    }
}

fn serve(mut stream: &TcpStream, model: impl Fn(&[u8]) -> Result<Reply>) -> Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    while let Some(request) = next_body(&mut reader)? {
        let reply = model(&request).inspect_err(|error| eprintln!("the script failed: {error}"))?;
        let Reply::Http { status, body } = reply else { break };
        let head = format!("HTTP/1.1 {status} Scripted\r\nContent-Length: {}", body.len());
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
    }
    Ok(())
}

fn next_body(reader: &mut BufReader<&TcpStream>) -> Result<Option<Vec<u8>>> {
    let mut length = None;
    for line in reader.lines() {
        let line = line?.to_ascii_lowercase();
        if line.is_empty() {
            break;
        }
        if let Some(value) = line.strip_prefix("content-length:") {
            length = Some(value.trim().parse()?);
        }
    }
    let Some(length) = length else { return Ok(None) };
    let mut body = vec![0; length];
    reader.read_exact(&mut body)?;
    Ok(Some(body))
}
