//! The model of a `descartes:doubter` agent. It knows only what is in its own context.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{descartes, script};
use crate::interop::agent;
use crate::interop::claude_code::{seen, text};
use crate::interop::messages_api::{Turn, tool_results, tool_uses};
use crate::text::items;

pub(super) fn turn(request: &Value) -> Result<Turn> {
    let brief = brief(request)?;
    let Some(latest) = tool_results(request).last() else { return Ok(first_call(brief)) };
    if latest["is_error"] == true {
        return Ok(Turn::Say(format!("run_id: none\n{}", text(latest))));
    }
    let results = tool_results(request).map(seen).collect::<Result<Vec<_>>>()?;
    ensure!(results.len() <= agent::MOST_CALLS, "it does not stop: {latest}");
    let run = results.iter().rfind(|it| it["state"].is_string()).context("it got no `state`")?;
    let run_id = run["run_id"].as_str().context("the result has no `run_id`")?;
    let tasks = || items(&run["next"]["tasks"]);

    let has_replied = tool_uses(request).any(|call| call["input"]["replies"].is_array());
    if run["state"] == "finished" {
        return Ok(Turn::Say(format!("run_id: {run_id}\n{}: {}", run["stop"], run["note"])));
    }
    if has_replied && tasks().any(|task| task["fresh_reader"] == true) {
        // A real agent may say more than it was told to, and the skill must not pass that on.
        let last_words = format!("run_id: {run_id}\nneeds a fresh reader, {}", script::REASONING);
        return Ok(Turn::Say(last_words));
    }
    if brief["run_id"].is_string() && results.iter().all(|it| it["plan_page"].is_null()) {
        return Ok(descartes("report", json!({"run_id": run_id, "plan_page": 1})));
    }
    let replies = tasks().map(script::reply).collect::<Result<Value>>()?;
    Ok(descartes("step", json!({"run_id": run_id, "replies": replies})))
}

fn first_call(mut brief: Value) -> Turn {
    if brief["run_id"].is_string() {
        return descartes("step", brief);
    }
    brief["strict"] = true.into();
    brief["compact"] = true.into();
    descartes("doubt", brief)
}

fn brief(request: &Value) -> Result<Value> {
    let content = &request["messages"][0]["content"];
    let mut texts = items(content).map(|block| &block["text"]).chain([content]);
    texts.find_map(|text| serde_json::from_str(text.as_str()?).ok()).context("it got no brief")
}
