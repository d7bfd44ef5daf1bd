//! A relay between a client and the server that records what they say.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::Running;

#[derive(clap::Args)]
pub(crate) struct Args {
    record: PathBuf,
    server: PathBuf,
}

/// Stands in for the server until the server ends.
pub(crate) fn run(args: &Args) -> Result<()> {
    let record = File::options().create(true).append(true).open(&args.record)?;
    let mut server =
        Running::spawn(Command::new(&args.server).stdin(Stdio::piped()).stdout(Stdio::piped()))?;
    let input = server.0.stdin.take().context("no pipe to the server")?;
    let output = server.0.stdout.take().context("no pipe from the server")?;
    let same_record = record.try_clone()?;
    thread::spawn(move || relay(io::stdin(), input, same_record));
    Ok(relay(output, io::stdout(), record)?)
}

fn relay(from: impl Read, mut to: impl Write, mut record: File) -> io::Result<()> {
    for line in BufReader::new(from).lines() {
        let line = line? + "\n";
        record.write_all(line.as_bytes())?;
        to.write_all(line.as_bytes())?;
        to.flush()?;
    }
    Ok(())
}

/// Fails unless tools were called, and every call travelled on `revision`.
pub(super) fn expect_revision(record: &Path, revision: &str) -> Result<()> {
    let used = revisions_of_calls(&fs::read_to_string(record)?)?;
    ensure!(!used.is_empty(), "no tool call reached the server");
    ensure!(used.iter().all(|used| used == revision), "the calls travelled on {used:?}");
    Ok(())
}

/// A call names its own revision, or else has the one that the server agreed to in `initialize`.
fn revisions_of_calls(record: &str) -> Result<Vec<String>> {
    let mut agreed = String::from("no revision");
    let mut used = Vec::new();
    for line in record.lines() {
        let message: Value =
            serde_json::from_str(line).with_context(|| format!("not protocol: {line}"))?;
        if let Some(revision) = message["result"]["protocolVersion"].as_str() {
            revision.clone_into(&mut agreed);
        }
        if message["method"] == "tools/call" {
            let own = &message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"];
            used.push(own.as_str().unwrap_or(&agreed).to_owned());
        }
    }
    Ok(used)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_that_fell_back_is_not_taken_for_a_modern_one() {
        let record = [
            r#"{"method":"server/discover","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}}"#,
            r#"{"result":{"protocolVersion":"2025-11-25"}}"#,
            r#"{"method":"tools/call","params":{}}"#,
        ];
        assert_eq!(revisions_of_calls(&record.join("\n")).unwrap(), ["2025-11-25"]);
    }
}
