//! `/descartes:doubt`, with two scripted models that do as the skill and the agent say.
//!
//! This shows that Claude Code lets those steps through, not that a real model takes them.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use serde_json::{Value, json};

use super::TOOL_PREFIX;
use super::session::{self, Session};
use crate::interop::claude_code::seen;
use crate::interop::messages_api::{Turn, items, tool_results, tool_uses};
use crate::interop::{Peers, Sandbox, agent};

const PLAN_FILE: &str = "plan.md";
const AGENT_OPENING: &str = "Someone else wrote this plan";
const SKILL_OPENING: &str = "Take a plan through Descartes";

const UNDECIDED: &str = "Warn after the last.";
const RECOMMENDED: &str = "Log a warning";
const CHOSEN: &str = "Page the on-call engineer";
const DECIDED: &str = "Page the on-call engineer after the last.";

pub(in crate::interop) fn reaches_a_verdict(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    sandbox.install_server()?;
    fs::write(sandbox.path("repo").join(PLAN_FILE), agent::plan(agent::WRONG))?;
    let mut author = Author::default();
    // At its strictest, the gate lets the plan out only if it finds this run's verdict.
    let session = Session { prompt: &format!("/descartes:doubt {PLAN_FILE}"), gate: "full" };
    let shown = session.run(peers, sandbox, |request| {
        if request["system"].to_string().contains(AGENT_OPENING) {
            doubter(request).context("in the agent")
        } else {
            author.turn(request).context("in the skill")
        }
    })?;

    let asked = shown.asked_about();
    ensure!(
        asked == ["AskUserQuestion", &format!("{TOOL_PREFIX}answer"), "ExitPlanMode"],
        "the user should see only the question, their answer and the plan: {asked:?}"
    );
    ensure!(shown.plans() == [&author.corrected], "the user was shown another plan");
    Ok(())
}

fn descartes(tool: &str, input: Value) -> Turn {
    Turn::UseTool { name: format!("{TOOL_PREFIX}{tool}"), input }
}

/// The model of the main conversation.
#[derive(Default)]
struct Author {
    run_id: String,
    question: Value,
    corrected: String,
}

impl Author {
    fn turn(&mut self, request: &Value) -> Result<Turn> {
        let (Some(call), Some(result)) = (tool_uses(request).last(), tool_results(request).last())
        else {
            let messages = request["messages"].to_string();
            ensure!(messages.contains(SKILL_OPENING), "the skill was not loaded");
            ensure!(messages.contains(&format!("The plan: {PLAN_FILE}")), "it lost its argument");
            return Ok(delegate(&json!({"plan_path": PLAN_FILE})));
        };
        ensure!(result["is_error"] != true, "{} failed: {}", call["name"], result["content"]);
        match call["name"].as_str().unwrap_or_default().trim_start_matches(TOOL_PREFIX) {
            "Agent" => self.await_agent(request),
            "report" => self.read(&seen(result)?),
            "AskUserQuestion" => {
                ensure!(result.to_string().contains(CHOSEN), "the user's choice was lost");
                let answers = [json!({"id": self.question["id"], "answer": CHOSEN})];
                Ok(descartes("answer", json!({"run_id": self.run_id, "answers": answers})))
            }
            "answer" => Ok(delegate(&json!({"run_id": self.run_id}))),
            "verdict" => {
                let verdict = seen(result)?;
                ensure!(verdict["proceed"] == true, "the plan was not approved: {verdict}");
                session::write_plan(request, &self.corrected)
            }
            "Write" => Ok(session::exit_plan_mode()),
            _ => Ok(session::leave()),
        }
    }

    /// The agent works in the background, so its last words come in a later message.
    fn await_agent(&mut self, request: &Value) -> Result<Turn> {
        let last_words = Regex::new(r"run_id: ([\w-]+)")?;
        let run_ids: Vec<_> = items(&request["messages"])
            .filter_map(|message| Some(last_words.captures(&message.to_string())?[1].to_owned()))
            .collect();
        let launches = tool_uses(request).filter(|call| call["name"] == "Agent").count();
        let Some(run_id) = run_ids.into_iter().nth(launches - 1) else {
            return Ok(Turn::Say("The agent is at work.".into()));
        };
        self.run_id = run_id;
        Ok(descartes("report", json!({"run_id": self.run_id})))
    }

    fn read(&mut self, report: &Value) -> Result<Turn> {
        ensure!(report["state"] == "finished", "the agent left the run unfinished: {report}");
        if let Some(question) = report["questions"].get(0) {
            ensure!(self.question.is_null(), "an answered question came back: {question}");
            ensure!(report["proceed"] == false, "an open question did not block");
            self.question = question.clone();
            return Ok(ask(question));
        }
        let plan = report["plan"].as_str().unwrap_or_default();
        let expected = agent::plan(agent::RIGHT).replace(UNDECIDED, DECIDED);
        ensure!(plan.starts_with(&expected), "the plan lacks a correction: {plan}");
        self.corrected = plan.into();
        Ok(descartes("verdict", json!({"run_id": self.run_id})))
    }
}

/// Briefs the agent with the arguments of its first call.
fn delegate(arguments: &Value) -> Turn {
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

/// The agent's model.
fn doubter(request: &Value) -> Result<Turn> {
    let results = tool_results(request).map(seen).collect::<Result<Vec<_>>>()?;
    let brief = brief(request)?;
    let is_new_run = brief["run_id"].is_null();
    let Some(last) = results.last() else {
        expect_fresh_and_read_only(request)?;
        return Ok(descartes(if is_new_run { "doubt" } else { "step" }, brief));
    };
    ensure!(results.len() <= agent::MOST_CALLS, "the run does not end: {last}");
    let run_id = last["run_id"].as_str().context("the result has no `run_id`")?;
    if last["state"] == "finished" {
        return Ok(Turn::Say(format!("run_id: {run_id}\n{}", last["note"])));
    }
    let has_raised = !is_new_run || results.iter().rev().skip(1).any(|r| r["next"].is_object());
    let replies = items(&last["next"]["tasks"]).map(|task| reply(task, has_raised));
    Ok(descartes("step", json!({"run_id": run_id, "replies": replies.collect::<Result<Value>>()?})))
}

fn brief(request: &Value) -> Result<Value> {
    let content = &request["messages"][0]["content"];
    let mut texts = items(content).map(|block| &block["text"]).chain([content]);
    texts.find_map(|text| serde_json::from_str(text.as_str()?).ok()).context("it got no brief")
}

fn expect_fresh_and_read_only(request: &Value) -> Result<()> {
    ensure!(!request.to_string().contains(SKILL_OPENING), "it sees the author's conversation");
    let mut offered: Vec<_> = items(&request["tools"])
        .filter_map(|tool| Some(tool["name"].as_str()?.trim_start_matches(TOOL_PREFIX)))
        // Claude Code's own filler, which does nothing.
        .filter(|name| *name != "DeferredToolPlaceholder")
        .collect();
    offered.sort_unstable();
    let read_only = ["Glob", "Grep", "Read", "check", "doubt", "ground", "report", "step"];
    ensure!(offered == read_only, "it should have {read_only:?}, and has {offered:?}");
    Ok(())
}

fn reply(task: &Value, has_raised: bool) -> Result<Value> {
    let reply = match task["kind"].as_str() {
        Some("raise") if has_raised => json!({"doubts": []}),
        Some("raise") => {
            let mut reply = agent::refutation();
            reply["doubts"] = json!([reply["doubts"][0], {
                "operator": "define",
                "kind": "user",
                "impact": "high",
                "doubt": "Who should hear that the last retry failed?",
                "claim": "A warning in the log is enough",
                "options": [RECOMMENDED, CHOSEN],
                "recommend": RECOMMENDED,
            }]);
            reply
        }
        Some("revise") if task.to_string().contains(CHOSEN) => {
            let because = [&task["findings"][0]["id"]];
            json!({"edits": [{"find": UNDECIDED, "replace": DECIDED, "because": because}]})
        }
        _ => bail!("the script has no reply to {task}"),
    };
    Ok(json!({"task": task["id"], "reply": reply}))
}
