//! The model of the main conversation, which follows the skill.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde_json::{Value, json};

use super::{PLAN_FILE, SKILL_OPENING, descartes, script, tool_name};
use crate::interop::agent;
use crate::interop::claude_code::seen;
use crate::interop::messages_api::{Turn, tool_results, tool_uses};
use crate::interop::plugin::session;
use crate::text::items;

pub(super) struct Author {
    first_brief: Value,
    /// Whether it first enters the worktree at the root.
    moves: bool,
    run_id: String,
    /// The task that the latest doubter was started for.
    handed_over: Value,
    question: Value,
    /// The last words of a doubter that could start no run.
    error: Option<String>,
}

impl Author {
    pub(super) fn new(plan: &Path, root: &Path, moves: bool) -> Self {
        Self {
            first_brief: json!({"plan_path": plan, "root": root}),
            moves,
            run_id: String::new(),
            handed_over: Value::Null,
            question: Value::Null,
            error: None,
        }
    }

    pub(super) fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    pub(super) fn turn(&mut self, request: &Value) -> Result<Turn> {
        let (Some(call), Some(result)) = (tool_uses(request).last(), tool_results(request).last())
        else {
            let messages = request["messages"].to_string();
            ensure!(messages.contains(SKILL_OPENING), "the skill was not loaded");
            ensure!(messages.contains(&format!("The plan: {PLAN_FILE}")), "it lost its argument");
            let input = json!({"path": self.first_brief["root"]});
            let enter = Turn::UseTool { name: "EnterWorktree".into(), input };
            return Ok(if self.moves { enter } else { start_doubter(&self.first_brief) });
        };
        ensure!(result["is_error"] != true, "{} failed: {}", call["name"], result["content"]);
        match tool_name(call) {
            "EnterWorktree" => Ok(start_doubter(&self.first_brief)),
            "Agent" => self.await_doubter(request),
            "step" => self.follow(&seen(result)?),
            "AskUserQuestion" => {
                ensure!(result.to_string().contains(script::CHOSEN), "the user's choice was lost");
                let answers = [json!({"id": self.question["id"], "answer": script::CHOSEN})];
                Ok(descartes("answer", json!({"run_id": self.run_id, "answers": answers})))
            }
            "answer" => Ok(descartes("step", self.only_run_id())),
            "verdict" => {
                let verdict = seen(result)?;
                ensure!(verdict["proceed"] == true, "the plan was not approved: {verdict}");
                Ok(descartes("report", json!({"run_id": self.run_id, "plan_page": 1})))
            }
            "report" => {
                let page = seen(result)?;
                session::write_plan(request, page["plan"].as_str().context("the page is empty")?)
            }
            "Write" => Ok(session::exit_plan_mode()),
            _ => Ok(session::leave()),
        }
    }

    /// A doubter works in the background, so its last words come in a later message.
    fn await_doubter(&mut self, request: &Value) -> Result<Turn> {
        let last_words = Regex::new(r"run_id: ([\w-]+).*")?;
        let messages = items(&request["messages"]).map(Value::to_string).collect::<Vec<_>>();
        let mut heard = messages.iter().filter_map(|message| last_words.captures(message));
        let launches = tool_uses(request).filter(|call| call["name"] == "Agent").count();
        let Some(words) = heard.nth(launches - 1) else {
            return Ok(Turn::Say("The doubter is at work.".into()));
        };
        if &words[1] == "none" {
            self.error = Some(words[0].into());
            return Ok(session::leave());
        }
        self.run_id = words[1].into();
        Ok(descartes("step", self.only_run_id()))
    }

    fn follow(&mut self, run: &Value) -> Result<Turn> {
        if run["state"] != "finished" {
            let task = &run["next"]["tasks"][0]["id"];
            ensure!(*task != self.handed_over, "a doubter made no progress: {run}");
            self.handed_over = task.clone();
            return Ok(start_doubter(&self.only_run_id()));
        }
        expect_findings(run).with_context(|| format!("in the result {run}"))?;
        let Some(question) = run["questions"].get(0) else {
            return Ok(descartes("verdict", self.only_run_id()));
        };
        ensure!(self.question.is_null(), "an answered question came back: {question}");
        ensure!(run["proceed"] == false, "an open question did not block");
        self.question = question.clone();
        Ok(ask(question))
    }

    fn only_run_id(&self) -> Value {
        json!({"run_id": self.run_id})
    }
}

/// The skill's last message needs all of this, and has only the compact result to take it from.
fn expect_findings(run: &Value) -> Result<()> {
    ensure!(run["stop"] == "converged", "the run did not converge");
    ensure!(run["coverage"] == json!({"parts": 2, "examined": 2}), "the coverage is incomplete");
    let source = &run["refuted"][0]["source"];
    ensure!(source.to_string().contains(agent::SOURCE), "the refutation has no source");
    ensure!(run["notes"].to_string().contains(script::NOTE), "the note was lost");
    Ok(())
}

/// Briefs a new agent with the arguments of its first call.
fn start_doubter(arguments: &Value) -> Turn {
    let input = json!({
        "subagent_type": "descartes:doubter",
        "description": "Doubt the plan",
        "prompt": arguments.to_string(),
    });
    Turn::UseTool { name: "Agent".into(), input }
}

fn ask(question: &Value) -> Turn {
    let options =
        items(&question["options"]).map(|label| json!({"label": label, "description": ""}));
    let questions = [json!({
        "question": question["question"],
        "header": "Decision",
        "options": options.collect::<Value>(),
        "multiSelect": false,
    })];
    Turn::UseTool { name: "AskUserQuestion".into(), input: json!({"questions": questions}) }
}
