//! A scratch repository and store, driven through the command line as an agent would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process;

const PLAN: &str = "# Quotas\n\n1. Refuse an upload that is over its quota.\n2. Log the refusal.\n";

pub(super) struct Project {
    binary: PathBuf,
    folder: TempDir,
}

impl Project {
    pub(super) fn new(
        binary: &Path,
        files: usize,
        source: impl Fn(usize) -> (String, String),
    ) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let repository = folder.path().join("repo");
        fs::create_dir(&repository)?;
        for (path, text) in (0..files).map(source) {
            fs::write(repository.join(path), text)?;
        }
        Ok(Self { binary: binary.to_owned(), folder })
    }

    pub(super) fn start(&self) -> Result<Value> {
        self.call(&["doubt", "--engine", "host", "--prompt", PLAN])
    }

    /// Answers the first task of `result`.
    pub(super) fn reply(&self, result: &Value, reply: &Value) -> Result<Value> {
        let task = &result["next"]["tasks"][0]["id"];
        let replies = json!({"task": task, "reply": reply}).to_string();
        fs::write(self.folder.path().join("replies.json"), replies)?;
        self.call(&["step", run_id(result)?, "../replies.json"])
    }

    /// How many claims the run of `result` has settled by now.
    pub(super) fn settled(&self, result: &Value) -> Result<usize> {
        length(&self.call(&["report", run_id(result)?])?["knowledge_base"])
    }

    pub(super) fn findings(&self) -> Result<usize> {
        length(&self.call(&["memory"])?["findings"])
    }

    fn call(&self, args: &[&str]) -> Result<Value> {
        let place = |name| self.folder.path().join(name);
        let mut command = Command::new(&self.binary);
        process::isolate(&mut command, &place("home"))
            .env("DESCARTES_DOUBT_BUDGET", super::FINDINGS_A_RUN.to_string());
        command.args(args).args(["--format", "json"]).current_dir(place("repo"));
        Ok(serde_json::from_str(&process::verdict(&mut command)?)?)
    }
}

fn run_id(result: &Value) -> Result<&str> {
    result["run_id"].as_str().context("the result names no run")
}

fn length(list: &Value) -> Result<usize> {
    list.as_array().map(Vec::len).context("the result lacks a list")
}
