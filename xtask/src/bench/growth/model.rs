//! A model that answers at once. It corrects nothing, and doubts only the plan of [`Case::Passes`].
//!
//! [`Case::Passes`]: super::case::Case::Passes

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::case::{DOUBTS_PER_PASS, limit};
use crate::chat::{Reply, task_in};

pub(super) fn answer(request: &[u8]) -> Result<Reply> {
    let task = task_in(request)?;
    let is_doubted = task["plan"].as_str().is_some_and(|plan| plan.contains("limits.py"));
    let reply = match task["kind"].as_str() {
        Some("raise") if is_doubted => {
            let end = task["pass"].as_u64().context("no pass")? as usize * DOUBTS_PER_PASS;
            json!({"doubts": Value::from_iter((end - DOUBTS_PER_PASS..end).map(doubt))})
        }
        Some("raise") => json!({"doubts": []}),
        Some("prune") => json!({"drop": []}),
        Some("judge") => {
            let doubts = task["doubts"].as_array().context("no doubts to judge")?;
            json!({"answers": Value::from_iter(doubts.iter().map(confirmation))})
        }
        _ => json!({"edits": []}),
    };
    Ok(Reply::saying(&reply.to_string(), "stop"))
}

fn doubt(number: usize) -> Value {
    let line = limit(number);
    json!({
        "operator": "assumption", "kind": "code", "impact": "high",
        "doubt": format!("Does the code really have {line}?"),
        "claim": format!("The code has {line}"),
        "search": [line.split(' ').next()],
    })
}

fn confirmation(doubt: &Value) -> Value {
    let quote = doubt["claim"].as_str().and_then(|claim| claim.strip_prefix("The code has "));
    json!({
        "id": doubt["id"], "status": "CONFIRMED", "resolution": "The file sets it so.",
        "citations": [{"source": "src/limits.py", "quote": quote}],
    })
}
