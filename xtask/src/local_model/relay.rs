//! Passes requests on to the model server unchanged, and keeps what the model said.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::chat::{Reply, Server};

pub(super) struct Relay {
    pub(super) server: Server,
    pub(super) messages: Receiver<String>,
}

impl Relay {
    pub(super) fn start(base_url: &str) -> Result<Self> {
        let rest =
            base_url.strip_prefix("http://").context("--base-url must start with http://")?;
        let (host, path) =
            rest.trim_end_matches('/').split_at(rest.find('/').unwrap_or(rest.len()));
        let refused = || format!("nothing answers at {host}: start the server, and give its port");
        TcpStream::connect(host).with_context(refused)?;

        let (host, path, (keep, messages)) = (host.to_owned(), path.to_owned(), mpsc::channel());
        let server = Server::start(move |request| {
            let (status, body) = forward(&host, &path, request)?;
            let completion: Value = serde_json::from_str(&body).unwrap_or_default();
            if let Some(message) = completion["choices"][0]["message"]["content"].as_str() {
                keep.send(message.to_owned())?;
            }
            Ok(Reply::Http { status, body })
        })?;
        Ok(Self { server, messages })
    }
}

/// In HTTP/1.0 a reply is never chunked, and ends with its connection.
fn forward(host: &str, base_path: &str, body: &[u8]) -> Result<(u16, String)> {
    let head = format!(
        "POST {base_path}/chat/completions HTTP/1.0\r\nHost: {host}\r\nConnection: close\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    let (mut stream, mut reply) = (TcpStream::connect(host)?, String::new());
    stream.write_all(&[head.as_bytes(), body].concat())?;
    stream.read_to_string(&mut reply)?;
    let (head, body) = reply.split_once("\r\n\r\n").context("the server's reply is not HTTP")?;
    let status = head.split(' ').nth(1).and_then(|code| code.parse().ok());
    Ok((status.context("the server's reply has no status")?, body.to_owned()))
}
