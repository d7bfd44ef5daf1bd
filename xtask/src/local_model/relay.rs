//! Passes requests on to the model server unchanged, and keeps what the model said.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;
use tiny_http::{Response, Server};

use crate::process::Running;

pub(super) struct Relay {
    server: Server,
    upstream: String,
    base_path: String,
}

impl Relay {
    pub(super) fn start(base_url: &str) -> Result<Self> {
        let rest =
            base_url.strip_prefix("http://").context("--base-url must start with http://")?;
        let (upstream, base_path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        TcpStream::connect(upstream).with_context(|| {
            format!("nothing answers at {upstream}: start the server, and give its port")
        })?;
        Ok(Self {
            server: Server::http("127.0.0.1:0").map_err(anyhow::Error::from_boxed)?,
            upstream: upstream.to_owned(),
            base_path: base_path.to_owned(),
        })
    }

    /// The base URL that stands in for the server's.
    pub(super) fn url(&self) -> String {
        format!("http://{}{}", self.server.server_addr(), self.base_path)
    }

    /// Relays until `client` ends. Returns how it ended, and each message from the model.
    pub(super) fn serve(&self, mut client: Running) -> Result<(ExitStatus, Vec<String>)> {
        let mut messages = Vec::new();
        loop {
            if let Some(status) = client.0.try_wait()? {
                return Ok((status, messages));
            }
            let Some(mut request) = self.server.recv_timeout(Duration::from_millis(50))? else {
                continue;
            };
            let mut body = Vec::new();
            request.as_reader().read_to_end(&mut body)?;
            let (status, reply) = self.forward(request.url(), &body)?;
            let completion: Value = serde_json::from_str(&reply).unwrap_or_default();
            let message = completion["choices"][0]["message"]["content"].as_str();
            messages.extend(message.map(str::to_owned));
            // A client that has stopped waiting says so in its report.
            let _ = request.respond(Response::from_string(reply).with_status_code(status));
        }
    }

    /// In HTTP/1.0 a reply is never chunked, and ends with its connection.
    fn forward(&self, path: &str, body: &[u8]) -> Result<(u16, String)> {
        let mut stream = TcpStream::connect(&self.upstream)?;
        let head = format!(
            "POST {path} HTTP/1.0\r\nHost: {}\r\nConnection: close\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n",
            self.upstream,
            body.len()
        );
        stream.write_all(&[head.as_bytes(), body].concat())?;
        let mut reply = String::new();
        stream.read_to_string(&mut reply)?;
        let (head, body) =
            reply.split_once("\r\n\r\n").context("the server's reply is not HTTP")?;
        let status = head.split(' ').nth(1).and_then(|code| code.parse().ok());
        Ok((status.context("the server's reply has no status")?, body.to_owned()))
    }
}
