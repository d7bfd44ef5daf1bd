//! An agent that works a run through the command line, and the doubts that it raises.

use serde_json::{Value, json};

use crate::project::{Project, no_doubts};

/// A run that the agent has taken to its end.
pub(crate) struct Finished {
    pub(crate) run: String,
    pub(crate) result: Value,
    /// Each task that it was given on the way.
    pub(crate) tasks: Vec<Value>,
}

impl Finished {
    /// The ids of the questions, in order.
    pub(crate) fn questions(&self) -> Vec<u64> {
        question_ids(&self.result)
    }

    pub(crate) fn tasks_of(&self, kind: &str) -> Vec<&Value> {
        self.tasks.iter().filter(|task| task["kind"] == kind).collect()
    }
}

pub(crate) fn question_ids(result: &Value) -> Vec<u64> {
    let questions = result["questions"].as_array().unwrap_or_else(|| panic!("{result}"));
    questions.iter().map(|question| question["id"].as_u64().unwrap()).collect()
}

/// A doubt that only the user can decide. Its options are `Keep` and `Drop`, and it advises `Keep`.
pub(crate) fn preference(number: usize) -> Value {
    json!({
        "operator": "define", "kind": "user", "impact": "medium",
        "doubt": format!("Should feature{number} stay?"),
        "claim": format!("feature{number} stays"),
        "options": ["Keep", "Drop"], "recommend": "Keep",
    })
}

/// A finished run with this many open preferences.
pub(crate) fn with_questions(project: &Project, count: usize) -> Finished {
    doubt(project, json!({"doubts": Vec::from_iter((0..count).map(preference))}))
}

/// Doubts `plan.md`, with `raise` as the first pass. Whatever it is asked to judge is UNKNOWN.
pub(crate) fn doubt(project: &Project, raise: Value) -> Finished {
    doubt_and_judge(project, raise, |_| json!({"status": "UNKNOWN", "resolution": "Not found."}))
}

pub(crate) fn doubt_and_judge(
    project: &Project,
    raise: Value,
    judge: impl Fn(&str) -> Value,
) -> Finished {
    work(project, project.json(&["doubt", "plan.md", "--engine", "host"]), Some(raise), judge)
}

/// Takes a run to its end, writing each of the user's decisions into the plan.
pub(crate) fn finish(project: &Project, run: &str) -> Finished {
    work(project, project.json(&["step", run]), None, |claim| panic!("asked to judge {claim}"))
}

fn work(
    project: &Project,
    mut result: Value,
    mut raise: Option<Value>,
    judge: impl Fn(&str) -> Value,
) -> Finished {
    let (run, mut tasks) = (result["run_id"].as_str().unwrap().to_owned(), Vec::new());
    while result["state"] != "finished" {
        let task = result["next"]["tasks"][0].take();
        let each = |list: &str| task[list].as_array().unwrap().iter();
        let reply = match task["kind"].as_str().unwrap() {
            "raise" => raise.take().unwrap_or_else(no_doubts),
            "judge" => json!({"answers": Vec::from_iter(each("doubts").map(|doubt| {
                let mut answer = judge(doubt["claim"].as_str().unwrap());
                answer["id"] = doubt["id"].clone();
                answer
            }))}),
            _ => json!({"edits": Vec::from_iter(each("findings").filter_map(decision_edit))}),
        };
        let reply = json!({"task": task["id"], "reply": reply});
        result = project.pipe(reply, &["step", &run, "--format", "json"]).json();
        tasks.push(task);
    }
    Finished { run, result, tasks }
}

fn decision_edit(finding: &Value) -> Option<Value> {
    let (id, decision) = (&finding["id"], finding["resolution"].as_str()?);
    let edit = json!({"find": "", "replace": format!("\n- On {id}: {decision}"), "because": [id]});
    (finding["status"] == "ANSWERED").then_some(edit)
}

/// What the store holds of each doubt: `ANSWER (VIA)`, or else its status.
pub(crate) fn recorded(project: &Project, run: &str, ids: &[u64]) -> Vec<String> {
    let report = project.json(&["report", run, "--full"]);
    let describe = |id: &u64| {
        let entry = report["doubt_log"].as_array().unwrap().iter().find(|it| it["id"] == *id);
        let field = |name: &str| entry.unwrap()[name].as_str().unwrap();
        match field("status") {
            "ANSWERED" => format!("{} ({})", field("resolution"), field("via")),
            status => status.to_owned(),
        }
    };
    ids.iter().map(describe).collect()
}
