//! A session of Claude Code in plan mode, with a scripted model and a scripted user.

use std::fs::File;
use std::io::Write;
use std::process::ChildStdin;
use std::sync::mpsc::Receiver;
use std::thread;

use anyhow::{Context, Result, anyhow, bail};
use regex::Regex;
use serde_json::{Map, Value, json};

use super::TOOL_PREFIX;
use crate::interop::messages_api::{MessagesApi, Turn, tool_results};
use crate::interop::{Peers, Sandbox, claude_code};
use crate::process::Running;
use crate::text::items;

/// The model's last words, on which the user leaves. Its earlier turns end to wait for an agent.
const FAREWELL: &str = "That is all.";

/// Every approval goes to the user, to be counted, and none to auto mode's remote classifier.
const SETTINGS: &str = r#"{"permissions": {"disableAutoMode": "disable"}}"#;

pub(super) struct Session<'a> {
    /// What the user types.
    pub(super) prompt: &'a str,
    /// `DESCARTES_GATE`; empty for the default.
    pub(super) gate: &'a str,
    /// More arguments for Claude Code.
    pub(super) arguments: &'a [&'a str],
}

/// What the user was shown.
#[derive(Default)]
pub(super) struct Shown {
    /// Each tool that waited for the user, with its input.
    prompts: Vec<(String, Value)>,
    /// The messages of hooks.
    pub(super) notices: Vec<String>,
}

impl Shown {
    /// The tools that waited for the user, in order.
    pub(super) fn asked_about(&self) -> Vec<&str> {
        self.prompts.iter().map(|(tool, _)| tool.as_str()).collect()
    }

    /// The plans that the user was asked to approve.
    pub(super) fn plans(&self) -> Vec<&str> {
        self.prompts.iter().filter_map(|(_, input)| input["plan"].as_str()).collect()
    }
}

impl Session<'_> {
    /// Installs the plugin and runs until `model` takes its [`leave`].
    pub(super) fn run(
        &self,
        peers: &Peers,
        sandbox: &Sandbox,
        model: impl FnMut(&Value) -> Result<Turn>,
    ) -> Result<Shown> {
        super::install(peers, sandbox)?;
        let api = MessagesApi::start()?;
        let mut command = claude_code::command(peers, sandbox, &api);
        command.env("PATH", format!("{}:/usr/bin:/bin", sandbox.path("bin").display()));
        command.args(["-p", "--input-format=stream-json", "--output-format=stream-json"]);
        command.args(["--verbose", "--include-hook-events", "--settings", SETTINGS]);
        command.args(["--permission-mode=plan", "--permission-prompt-tool=stdio"]);
        command.env("DESCARTES_GATE", self.gate).args(self.arguments);
        let (claude, mut input, output) = Running::converse(&mut command)?;
        let record = File::create(sandbox.path("claude-code.jsonl"))?;

        let message = json!({"role": "user", "content": self.prompt});
        writeln!(input, "{}", json!({"type": "user", "message": message}))?;
        let user = thread::spawn(move || play_user(output, input, record));
        api.serve(claude, model)?;
        user.join().map_err(|_| anyhow!("the scripted user panicked"))?
    }

    /// Has the model call one of the plugin's tools. Returns what it was told first, and the result.
    pub(super) fn call(
        &self,
        peers: &Peers,
        sandbox: &Sandbox,
        tool: &str,
        input: &Value,
    ) -> Result<(String, Value)> {
        sandbox.install_server()?;
        let (mut told, mut seen) = (String::new(), Value::Null);
        self.run(peers, sandbox, |request| {
            let Some(result) = tool_results(request).last() else {
                told = request["messages"].to_string();
                return Ok(Turn::UseTool {
                    name: format!("{TOOL_PREFIX}{tool}"),
                    input: input.clone(),
                });
            };
            seen = claude_code::seen(result)?;
            Ok(leave())
        })?;
        Ok((told, seen))
    }
}

/// A user who approves everything, and picks the last option of every question.
fn play_user(lines: Receiver<String>, mut input: ChildStdin, mut record: File) -> Result<Shown> {
    let mut shown = Shown::default();
    for line in &lines {
        writeln!(record, "{line}")?;
        let event: Value = serde_json::from_str(&line)?;
        if event["type"] == "control_request" {
            let request = &event["request"];
            let tool = request["tool_name"].as_str().context("the request names no tool")?;
            shown.prompts.push((tool.into(), request["input"].clone()));
            let response = json!({
                "subtype": "success",
                "request_id": event["request_id"],
                "response": {"behavior": "allow", "updatedInput": answered(&request["input"])},
            });
            writeln!(input, "{}", json!({"type": "control_response", "response": response}))?;
        } else if event["subtype"] == "hook_response" {
            let printed = event["stdout"].as_str().unwrap_or_default();
            let printed: Value = serde_json::from_str(printed).unwrap_or_default();
            shown.notices.extend(printed["systemMessage"].as_str().map(String::from));
        } else if event["result"] == FAREWELL {
            drop(input);
            lines.iter().for_each(drop);
            return Ok(shown);
        }
    }
    bail!("Claude Code stopped before the script's end")
}

fn answered(input: &Value) -> Value {
    let answers: Map<_, _> = items(&input["questions"])
        .filter_map(|question| {
            let choice = items(&question["options"]).last()?;
            Some((question["question"].as_str()?.into(), choice["label"].clone()))
        })
        .collect();
    let mut input = input.clone();
    if !answers.is_empty() {
        input["answers"] = answers.into();
    }
    input
}

/// Ends the session.
pub(super) fn leave() -> Turn {
    Turn::Say(FAREWELL.into())
}

/// Writes `plan` to the file that plan mode has named.
pub(super) fn write_plan(request: &Value, plan: &str) -> Result<Turn> {
    let messages = request["messages"].to_string();
    let file = Regex::new(r"/\S+/plans/[\w-]+\.md")?.find(&messages);
    let file = file.context("plan mode named no plan file")?.as_str();
    Ok(Turn::UseTool { name: "Write".into(), input: json!({"file_path": file, "content": plan}) })
}

pub(super) fn exit_plan_mode() -> Turn {
    Turn::UseTool { name: "ExitPlanMode".into(), input: json!({}) }
}
