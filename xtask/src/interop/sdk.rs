//! Runs through the official client libraries.
//!
//! A bridge script connects with its library, then makes each call that it reads from standard
//! input and prints the result, one JSON value a line.

use std::fs;
use std::io::Write;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{PATIENCE, Peers, Sandbox, agent};
use crate::process::Running;

pub(super) fn typescript_v1(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    typescript(peers, sandbox, "v1")
}

pub(super) fn typescript_v2(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    typescript(peers, sandbox, "v2")
}

fn typescript(peers: &Peers, sandbox: &Sandbox, major: &str) -> Result<()> {
    // Node looks for packages beside the script.
    let script = peers.npm.join("bridge.mjs");
    fs::write(&script, include_str!("bridges/bridge.mjs"))?;
    converse(sandbox.command("node").arg(script).arg(major), sandbox)
}

pub(super) fn python(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    let script = include_str!("bridges/bridge.py");
    converse(sandbox.command(peers.python()).args(["-c", script]), sandbox)
}

fn converse(bridge: &mut Command, sandbox: &Sandbox) -> Result<()> {
    let (bridge, mut input, lines) =
        Running::converse(bridge.arg(sandbox.server_entry().to_string()))?;
    let mut results = Vec::new();
    while let Some(call) = agent::next_call(&results)? {
        writeln!(input, "{}", serde_json::to_string(&call)?)?;
        let line = lines.recv_timeout(PATIENCE).context("the client gave no result")?;
        let result: Value = serde_json::from_str(&line)?;
        ensure!(result["isError"] != true, "`{}` failed: {}", call.name, result["content"]);
        let text = result["content"][0]["text"].as_str().context("a result has no text")?;
        let json: Value = serde_json::from_str(text)?;
        ensure!(json == result["structuredContent"], "text and structure differ: {result}");
        results.push(json);
    }
    drop(input);
    bridge.finish(PATIENCE)
}
