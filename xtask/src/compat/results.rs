//! The fields of each result, from real calls on the example.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::surface::Surface;
use crate::cargo;
use crate::process::{self, Project};
use crate::text::{items, text};

const MOST_STEPS: usize = 20;
/// The fields that programs branch on, so that their values are facts too.
const CHOICES: [&str; 5] = [".kind", ".state", ".status", ".stop", ".verdict"];

struct Agent<'a> {
    project: &'a Project,
    surface: &'a mut Surface,
    recording: Value,
}

/// Needs the commands to have been observed: one that the binary lacks is not called.
pub(super) fn observe(project: &Project, surface: &mut Surface) -> Result<()> {
    let recording = fs::read(cargo::root().join("fixtures/released/demo-replies.json"))?;
    let mut agent = Agent { project, surface, recording: serde_json::from_slice(&recording)? };
    agent.call("check", &["plan.md"])?;
    agent.call("search", &["holds"])?;

    let started = agent.call("doubt", &["plan.md", "--engine=host"])?;
    let run = started["run_id"].as_str().context("`doubt` gave no `run_id`")?;
    agent.finish(&started)?;
    agent.call("verdict", &[run])?;
    agent.call("report", &[run])?;
    let answered = agent.call("answer", &[run, "--accept-rest"])?;
    agent.finish(&answered)?;
    ensure!(agent.call("verdict", &[run])?["proceed"] == true, "the example was not approved");
    agent.call("report", &[run])?;
    agent.call("report --doubt", &["2", run])?;
    agent.call("report --plan-page", &["1", run])?;
    agent.call("runs", &[])?;
    agent.call("memory", &[])?;
    agent.call("export", &[run])?;
    agent.call("apply", &[run])?;

    // A build that breaks a receipt, and gets each status of an audit.
    project.write("stockroom/standing_orders.py", "ORDERS = []\n")?;
    project.write("stockroom/config.py", "MAX_ACTIVE_HOLDS = 3\n")?;
    project.write("stockroom/extra.py", "EXTRA = 1\n")?;
    agent.call("recheck", &[run])?;
    agent.call("audit", &["plan.md", "--base=HEAD", "--run", run])?;
    agent.call("doubt", &["--prompt=Limit the holds", "--engine=host"])?;
    agent.call("runs delete", &[run])?;
    agent.call("memory forget", &["--everything"])?;
    Ok(())
}

impl Agent<'_> {
    fn call(&mut self, call: &str, args: &[&str]) -> Result<Value> {
        let name = call.split(" --").next().unwrap_or(call);
        if !self.surface.has(&format!("command {name}")) {
            return Ok(Value::Null);
        }
        let mut command = self.project.descartes();
        command.args(call.split(' ')).args(args);
        if self.surface.has(&format!("value {name} --format json")) {
            command.arg("--format=json");
        }
        let printed = process::verdict(&mut command).with_context(|| format!("in `{call}`"))?;
        let result = serde_json::from_str(&printed).with_context(|| format!("in `{call}`"))?;
        read(&format!("result {call} "), &result, self.surface);
        Ok(result)
    }

    fn finish(&mut self, started: &Value) -> Result<()> {
        let mut result = started.clone();
        for _ in 0..MOST_STEPS {
            if result["state"] == "finished" {
                return Ok(());
            }
            let reply = |task: &Value| json!({"task": task["id"], "reply": self.reply(task)});
            let replies = Value::from_iter(items(&result["next"]["tasks"]).map(reply));
            fs::write(self.project.path("../replies.json"), replies.to_string())?;
            result = self.call("step", &[text(&started["run_id"]), "../replies.json"])?;
        }
        bail!("the run did not finish in {MOST_STEPS} steps")
    }

    fn reply(&self, task: &Value) -> Value {
        let mut doubts = self.recording["doubts"].clone();
        // Held back, so that there is a `judge` task.
        let mut answer = doubts[0]["answer"].take();
        match text(&task["kind"]) {
            "raise" if task["pass"] == 1 => {
                json!({"doubts": doubts, "dropped": self.recording["dropped"]})
            }
            "judge" => {
                answer["id"] = task["doubts"][0]["id"].clone();
                json!({"answers": [answer]})
            }
            "revise" => {
                let edits = items(&task["findings"]).map(|finding| self.edit(finding));
                json!({"edits": Value::from_iter(edits)})
            }
            _ => json!({"doubts": []}),
        }
    }

    fn edit(&self, finding: &Value) -> Value {
        // The recording ends before the user answers.
        let decided = json!({"find": "without telling them", "replace": "or refuse it with 409"});
        let is_for_it = |edit: &&Value| text(&finding["claim"]).contains(text(&edit["for_claim"]));
        let edit = items(&self.recording["edits"]).find(is_for_it).unwrap_or(&decided);
        json!({"find": edit["find"], "replace": edit["replace"], "because": [finding["id"]]})
    }
}

/// Adds the type of `value` and of all within it. `path` ends in a space at the top of a result.
fn read(path: &str, value: &Value, surface: &mut Surface) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(choice) => {
            if CHOICES.iter().any(|field| path.replace(' ', ".").ends_with(field)) {
                surface.add(format!("{path} = {choice}"));
            }
            "string"
        }
        Value::Array(list) => {
            list.iter().for_each(|item| read(&format!("{path}[]"), item, surface));
            "array"
        }
        Value::Object(fields) => {
            let dot = if path.ends_with(' ') { "" } else { "." };
            // A tree has the same fields at every level.
            let path = path.strip_suffix(".children[]").unwrap_or(path);
            fields.iter().for_each(|(name, it)| read(&format!("{path}{dot}{name}"), it, surface));
            "object"
        }
    };
    surface.add(format!("{} {kind}", path.trim_end()));
}
