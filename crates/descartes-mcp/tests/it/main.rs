//! Tests of the `descartes-mcp` binary. The protocol is tested in depth through `descartes`.

#![cfg(test)]

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

#[test]
fn it_answers_what_it_was_sent_before_its_input_ended() {
    let home = tempfile::tempdir().unwrap();
    let mut server = Command::new(env!("CARGO_BIN_EXE_descartes-mcp"))
        .current_dir(&home)
        .env_clear()
        .envs(std::env::var_os("SYSTEMROOT").map(|folder| ("SYSTEMROOT", folder)))
        .envs(["HOME", "APPDATA", "DESCARTES_HOME"].map(|name| (name, home.path())))
        .env("DESCARTES_ROOT", "none")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {
        "name": "doubt",
        "arguments": {"prompt": "1. Add a cache.\n2. Measure it."},
        "_meta": {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        },
    }});
    write!(server.stdin.take().unwrap(), "{call}").unwrap();

    let output = server.wait_with_output().unwrap();
    assert!(output.status.success());
    let response: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(response["result"]["structuredContent"]["state"], "needs_replies");
}
