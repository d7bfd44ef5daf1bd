//! An MCP client with many calls in flight.

use std::collections::HashMap;
use std::io::Write;
use std::process::{ChildStdin, Command};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::Running;

const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) struct Client {
    server: Running,
    input: ChildStdin,
    lines: Receiver<String>,
    last_id: u64,
    /// The caller's label for each call in flight, by id.
    labels: HashMap<u64, usize>,
}

impl Client {
    pub(crate) fn connect(command: &mut Command) -> Result<Self> {
        let (server, input, lines) = Running::converse(command)?;
        let mut client = Self { server, input, lines, last_id: 0, labels: HashMap::new() };
        client.send(json!({"id": 0, "method": "initialize", "params": {
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": {"name": "xtask", "version": "0"},
        }}))?;
        client.lines.recv_timeout(PATIENCE).context("the server did not answer `initialize`")?;
        client.send(json!({"method": "notifications/initialized"}))?;
        Ok(client)
    }

    pub(crate) fn pid(&self) -> u32 {
        self.server.0.id()
    }

    /// The reply to `tools/list`, as it came. No call may be in flight.
    pub(crate) fn list_tools(&mut self) -> Result<String> {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": "tools/list"}))?;
        self.lines.recv_timeout(PATIENCE).context("the server did not answer `tools/list`")
    }

    /// Sends a call without waiting. Its result comes back with `label`.
    pub(crate) fn call(&mut self, label: usize, tool: &str, arguments: Value) -> Result<()> {
        self.last_id += 1;
        self.labels.insert(self.last_id, label);
        let params = json!({"name": tool, "arguments": arguments});
        self.send(json!({"id": self.last_id, "method": "tools/call", "params": params}))
    }

    /// The next result of any call, or `None` at the deadline.
    pub(crate) fn next_result(&mut self, deadline: Instant) -> Result<Option<(usize, Value)>> {
        loop {
            let patience = deadline.saturating_duration_since(Instant::now());
            let line = match self.lines.recv_timeout(patience) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                Err(RecvTimeoutError::Disconnected) => bail!("the server ended"),
            };
            let mut message: Value = serde_json::from_str(&line)?;
            if let Some(label) = message["id"].as_u64().and_then(|id| self.labels.remove(&id)) {
                let result = message["result"]["structuredContent"].take();
                let has_failed = message["result"]["isError"] == true || !result.is_object();
                ensure!(!has_failed, "a call failed: {line}");
                return Ok(Some((label, result)));
            }
        }
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = "2.0".into();
        Ok(self.input.write_all(format!("{message}\n").as_bytes())?)
    }
}
