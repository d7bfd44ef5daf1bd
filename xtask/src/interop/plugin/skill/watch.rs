//! What each doubter was shown and did, read from the requests that Claude Code makes for it.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{SKILL_OPENING, script, tool_name};
use crate::interop::agent;
use crate::interop::claude_code::seen;
use crate::interop::messages_api::{tool_results, tool_uses};
use crate::text::items;

/// What the scripted doubter does, and so what the real one must have been told.
const ORDERS: [&str; 4] = ["`strict: true`", "`compact: true`", "`root`", "`fresh_reader: true`"];
const READ_ONLY: [&str; 8] = ["Glob", "Grep", "Read", "check", "doubt", "ground", "report", "step"];

#[derive(Default)]
pub(super) struct Watch {
    doubters: Vec<Doubter>,
}

struct Doubter {
    /// The id of its first call, which every later request of that context repeats.
    first_call: Value,
    jobs: Vec<&'static str>,
}

impl Watch {
    /// The tasks that each doubter replied to, in the order that they were started.
    pub(super) fn work(&self) -> Vec<&[&'static str]> {
        self.doubters.iter().map(|doubter| &doubter.jobs[..]).collect()
    }

    pub(super) fn see(&mut self, request: &Value) -> Result<()> {
        expect_proper_setup(request)?;
        let Some(first_call) = tool_uses(request).next().map(|call| &call["id"]) else {
            return Ok(());
        };
        let known = self.doubters.iter().position(|it| it.first_call == *first_call);
        let index = known.unwrap_or(self.doubters.len());
        if known.is_none() {
            self.doubters.push(Doubter { first_call: first_call.clone(), jobs: Vec::new() });
        }

        let results = Vec::from_iter(tool_results(request).filter_map(|block| seen(block).ok()));
        // The last result lists every reader's notes, but by then no task is left.
        let is_over = results.last().is_some_and(|result| result["state"] == "finished");
        ensure!(
            index == 0 || is_over || !request.to_string().contains(script::REASONING),
            "its context holds the first doubter's reasoning"
        );
        for result in results.iter().filter(|result| result["state"].is_string()) {
            ensure!(result["plan"].is_null(), "the run is not compact: {result}");
        }
        let replies = tool_uses(request).flat_map(|call| items(&call["input"]["replies"]));
        let replied_to = Vec::from_iter(replies.map(|reply| &reply["task"]));
        let tasks = results.iter().flat_map(|result| items(&result["next"]["tasks"]));
        let done = Vec::from_iter(tasks.filter(|task| replied_to.contains(&&task["id"])));

        let jobs = Vec::from_iter(done.iter().map(|task| script::job(task)));
        ensure!(!jobs.iter().skip(1).any(|job| *job == "pass"), "one agent did {jobs:?}");
        self.doubters[index].jobs = jobs;
        let mut later_passes =
            done.iter().filter(|it| script::job(it) == "pass" && it["pass"] != 1);
        later_passes.try_for_each(|task| expect_correction(task, &results))
    }
}

fn expect_proper_setup(request: &Value) -> Result<()> {
    ensure!(!request.to_string().contains(SKILL_OPENING), "it sees the author's conversation");
    let prompt = request["system"].to_string();
    for order in ORDERS {
        ensure!(prompt.contains(order), "its prompt does not mention {order}");
    }
    let mut offered: Vec<_> = items(&request["tools"])
        .map(tool_name)
        // Claude Code's own filler, which does nothing.
        .filter(|name| *name != "DeferredToolPlaceholder")
        .collect();
    offered.sort_unstable();
    ensure!(offered == READ_ONLY, "it should have {READ_ONLY:?}, and has {offered:?}");
    Ok(())
}

/// A fresh reader must get the latest correction, in its task and in the plan that it fetched.
fn expect_correction(task: &Value, results: &[Value]) -> Result<()> {
    let latest = if task["pass"] == 2 { agent::RIGHT } else { script::DECIDED };
    let holds_it = |text: &Value| text.as_str().is_some_and(|text| text.contains(latest));
    ensure!(task["fresh_reader"] == true, "a later pass asks for no fresh reader: {task}");
    ensure!(
        items(&task["corrections"]).any(|correction| holds_it(&correction["after"])),
        "the fresh reader's `corrections` lack \"{latest}\": {task}"
    );
    ensure!(results.iter().any(|it| holds_it(&it["plan"])), "it never read the corrected plan");
    Ok(())
}
