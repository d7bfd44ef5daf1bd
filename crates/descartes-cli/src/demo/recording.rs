//! Model-written replies. They are found by claim, since ids depend on what the check finds.

use anyhow::Result;
use descartes_core::{Task, TaskKind};
use descartes_engine::TaskReply;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
pub(super) struct Recording {
    /// Each with its answer, and in that its follow-ups.
    doubts: Vec<Value>,
    dropped: Vec<Value>,
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
struct Edit {
    /// Part of the refuted claim that calls for the edit.
    for_claim: String,
    find: String,
    replace: String,
}

impl Recording {
    pub(super) fn load() -> Result<Self> {
        Ok(serde_json::from_str(include_str!("../../demo/recording.json"))?)
    }

    /// An answer is held back until the loop asks for it, so that the tree grows a level at a time.
    pub(super) fn reply_to(&self, task: &Task) -> TaskReply {
        let asked = json!(task);
        let reply = match task.kind() {
            TaskKind::Judge => {
                let answers = items(&asked["doubts"]).iter().filter_map(|doubt| self.answer(doubt));
                json!({"answers": answers.collect::<Vec<_>>()})
            }
            TaskKind::Revise => {
                let edits = items(&asked["findings"]).iter().filter_map(|found| self.edit(found));
                json!({"edits": edits.collect::<Vec<_>>()})
            }
            _ if asked["pass"] == 1 => {
                json!({"doubts": unanswered(&self.doubts), "dropped": self.dropped})
            }
            _ => json!({"doubts": []}),
        };
        TaskReply::new(task.id(), reply)
    }

    fn answer(&self, asked: &Value) -> Option<Value> {
        let mut answer = with_claim(&self.doubts, &asked["claim"])?.get("answer")?.clone();
        answer["id"] = asked["id"].clone();
        answer["follow_ups"] = unanswered(items(&answer["follow_ups"])).into();
        Some(answer)
    }

    fn edit(&self, finding: &Value) -> Option<Value> {
        let claim = finding["claim"].as_str()?;
        let edit = self.edits.iter().find(|edit| claim.contains(&edit.for_claim))?;
        Some(json!({"find": edit.find, "replace": edit.replace, "because": [finding["id"]]}))
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn with_claim<'a>(doubts: &'a [Value], claim: &Value) -> Option<&'a Value> {
    doubts.iter().find_map(|doubt| {
        let among_follow_ups = || with_claim(items(&doubt["answer"]["follow_ups"]), claim);
        (doubt["claim"] == *claim).then_some(doubt).or_else(among_follow_ups)
    })
}

fn unanswered(doubts: &[Value]) -> Vec<Value> {
    let mut doubts = doubts.to_vec();
    for fields in doubts.iter_mut().filter_map(Value::as_object_mut) {
        fields.remove("answer");
    }
    doubts
}
