//! The plan, and what its readers say of it.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use crate::interop::agent;
use crate::text::items;

/// Marks the first doubter's reasoning, which no later one may see.
pub(super) const REASONING: &str = "as the first reader reasoned";
pub(super) const NOTE: &str = "Nothing documents MAX_RETRIES";

const UNDECIDED: &str = "Warn after the last.";
const RECOMMENDED: &str = "Log a warning";
pub(super) const CHOSEN: &str = "Page the on-call engineer";
pub(super) const DECIDED: &str = "Page the on-call engineer after the last.";

/// Its last step is sound, so only an account can cover it.
pub(super) fn plan() -> String {
    let last_step = format!("3. Leave `MAX_RETRIES` in `{}` a `u32`.\n", agent::SOURCE);
    agent::plan(agent::WRONG) + &last_step
}

pub(super) fn corrected_plan() -> String {
    plan().replace(agent::WRONG, agent::RIGHT).replace(UNDECIDED, DECIDED)
}

/// What a task is for. A `raise` that only asks for the rest of an account is no pass.
pub(super) fn job(task: &Value) -> &'static str {
    match task["kind"].as_str() {
        Some("raise") if task["retry"].is_null() => "pass",
        Some("raise") => "account",
        Some("revise") => "revise",
        _ => "something else",
    }
}

pub(super) fn reply(task: &Value) -> Result<Value> {
    let reply = match job(task) {
        "pass" if task["pass"] == 1 => first_pass(),
        "pass" => json!({"doubts": [], "account": []}),
        "account" => account(task),
        "revise" if task.to_string().contains(CHOSEN) => {
            let because = [&task["findings"][0]["id"]];
            json!({"edits": [{"find": UNDECIDED, "replace": DECIDED, "because": because}]})
        }
        _ => bail!("the script has no reply to {task}"),
    };
    Ok(json!({"task": task["id"], "reply": reply}))
}

/// It has no `account`, so only a run that is really strict goes on to ask for one.
fn first_pass() -> Value {
    let mut reply = agent::refutation();
    let mut refuted = reply["doubts"][0].take();
    refuted["breaks"] = format!("Two retries are never logged, {REASONING}.").into();
    refuted["answer"]["resolution"] = format!("It allows three, {REASONING}.").into();
    reply["doubts"] = json!([refuted, {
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

fn account(task: &Value) -> Value {
    let citations = [json!({"source": agent::SOURCE, "quote": agent::TRUTH})];
    let why = format!("It is a u32 already, {REASONING}.");
    let entry = |part: &Value| json!({"id": part["id"], "why": why, "citations": citations});
    json!({
        "doubts": [],
        "account": items(&task["parts"]).map(entry).collect::<Value>(),
        "notes": [{"note": format!("{NOTE}, {REASONING}.")}],
    })
}
