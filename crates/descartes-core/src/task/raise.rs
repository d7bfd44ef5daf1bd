//! The data of a raise task, and how it is kept small.

use serde::Serialize;

use super::{Listed, Sight};
use crate::{DoubtId, ItemId, Status, text};

/// With its instructions, this keeps an agent's first task within 10,000 characters.
const FIRST_TASK_CHARS: usize = 4250;
/// And this a later one within a tool's result.
const LATER_TASK_CHARS: usize = 22_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Raise {
    /// What surrounds `plan`, where that is one request's share of a long plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) plan_before: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) plan: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) plan_after: Option<String>,
    pub(crate) pass: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) fresh_reader: bool,
    /// Set when the task only asks for the rest of an account, and so is no pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) retry: Option<&'static str>,
    pub(crate) parts: Vec<PartItem>,
    pub(crate) related: Vec<FileItem>,
    #[serde(skip_serializing_if = "text::is_default")]
    pub(crate) related_left_out: usize,
    #[serde(skip_serializing_if = "text::is_default")]
    pub(crate) check: CheckSummary,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) remembered: Vec<Remembered>,
    /// Questions that an earlier run left unanswered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) open: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) decided: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) corrections: Option<Vec<CorrectionItem>>,
    #[serde(skip_serializing_if = "text::is_default")]
    pub(crate) corrections_left_out: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) raised: Vec<Listed>,
    #[serde(skip_serializing_if = "text::is_default")]
    pub(crate) raised_left_out: usize,
    #[serde(skip_serializing_if = "text::is_default")]
    pub(crate) edits_applied: usize,
    #[serde(flatten)]
    pub(crate) sight: Sight,
    /// Every id that a reply may use, which includes those that owe no account.
    #[serde(skip)]
    pub(crate) known_ids: Vec<ItemId>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct PartItem {
    pub(crate) id: ItemId,
    pub(crate) line: usize,
    pub(crate) title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) retry: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct FileItem {
    pub(crate) id: ItemId,
    pub(crate) path: String,
    pub(crate) why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) retry: Option<String>,
}

/// A finding of an earlier run, whose receipts hold today.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Remembered {
    pub(crate) claim: String,
    pub(crate) status: Status,
    pub(crate) resolution: String,
    pub(crate) source: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct CorrectionItem {
    pub(crate) because: Vec<DoubtId>,
    pub(crate) line: usize,
    pub(crate) before: String,
    pub(crate) after: String,
    /// The reviser said that this text needs no edit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) already: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct CheckSummary {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) missing: Vec<CheckedName>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) unsure: Vec<CheckedName>,
    #[serde(skip_serializing_if = "text::is_default")]
    pub(crate) left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct CheckedName {
    /// The doubt of a missing name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<DoubtId>,
    pub(crate) reference: String,
    pub(crate) line: usize,
    pub(crate) why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) suggestion: Option<String>,
}

/// Ways to make a task smaller, least loss first. No part or related file is ever dropped.
const CUTS: &[fn(&mut Raise)] = &[
    |task| task.check.left_out += keep(&mut task.check.unsure, 6),
    |task| task.clip_corrections(600),
    |task| task.parts.iter_mut().for_each(|part| shorten(&mut part.title, 32)),
    |task| _ = keep(&mut task.remembered, 4),
    |task| task.related.iter_mut().for_each(|file| shorten(&mut file.why, 48)),
    |task| task.check.left_out += keep(&mut task.check.unsure, 2),
    |task| task.clip_corrections(240),
    |task| _ = keep(&mut task.decided, 4),
    |task| task.parts.iter_mut().for_each(|part| shorten(&mut part.title, 16)),
    |task| task.check.left_out += keep(&mut task.check.missing, 6),
    |task| task.raised_left_out += keep(&mut task.raised, 32),
    |task| task.clip_corrections(80),
    |task| _ = keep(&mut task.open, 2) + keep(&mut task.remembered, 1) + keep(&mut task.decided, 1),
    |task| {
        task.check.left_out += keep(&mut task.check.unsure, 0) + keep(&mut task.check.missing, 2)
    },
    |task| task.corrections_left_out += task.corrections.as_mut().map_or(0, |it| keep(it, 48)),
    |task| task.related.iter_mut().for_each(|file| shorten(&mut file.why, 16)),
];

impl Raise {
    /// Cuts detail until the task, its plan aside, fits.
    pub(crate) fn fitted(mut self, is_for_agent: bool) -> Self {
        let is_first = is_for_agent && self.pass == 1 && self.retry.is_none();
        let room = if is_first { FIRST_TASK_CHARS } else { LATER_TASK_CHARS };
        let (plan_before, plan, plan_after) =
            (self.plan_before.take(), self.plan.take(), self.plan_after.take());
        for cut in CUTS {
            if serde_json::json!(self).to_string().encode_utf16().count() <= room {
                break;
            }
            cut(&mut self);
        }
        Self { plan_before, plan, plan_after, ..self }
    }

    fn clip_corrections(&mut self, chars: usize) {
        for correction in self.corrections.iter_mut().flatten() {
            shorten(&mut correction.before, chars);
            shorten(&mut correction.after, chars);
        }
    }
}

/// Keeps the first `count`, and returns how many went.
fn keep<T>(list: &mut Vec<T>, count: usize) -> usize {
    list.drain(count.min(list.len())..).count()
}

fn shorten(text: &mut String, chars: usize) {
    *text = text::clip(text, chars).into_owned();
}
