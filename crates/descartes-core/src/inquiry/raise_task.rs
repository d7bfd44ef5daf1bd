//! What a reader is shown for a pass.

use super::Inquiry;
use crate::evidence::Reference;
use crate::ledger::{Entry, ItemKind, Raiser};
use crate::task::{CheckSummary, CheckedName, FileItem, Listed, PartItem, Raise};
use crate::{DoubtId, Status, text};

const MOST_MISSING: usize = 20;
const MOST_UNSURE: usize = 12;
const MOST_REMINDERS: usize = 64;
const REFERENCE_CHARS: usize = 160;

impl Inquiry {
    pub(super) fn pass_task(&self) -> Raise {
        let pass = self.passes.made + 1;
        let mut task = self.task_with_gaps(pass);
        task.check = self.check_summary(pass);
        task.decided = self.past_decisions();
        if pass == 1 {
            // An agent that drafted the plan is its author.
            task.fresh_reader = !self.brief.is_plan && self.brief.is_for_agent();
            task.related_left_out = self.division.related_left_out;
            (task.remembered, task.open) = (self.remembered(), self.open_questions());
        } else {
            (task.fresh_reader, task.corrections) = (true, Some(self.unread_corrections()));
        }
        task
    }

    /// Asks for the rest of the latest pass's account.
    pub(super) fn account_task(&self) -> Raise {
        let retry = Some("The last reply left these `parts` and `related` unaccounted for.");
        Raise { retry, ..self.task_with_gaps(self.passes.made) }
    }

    fn task_with_gaps(&self, pass: u32) -> Raise {
        let is_news = |entry: &Entry| {
            let is_overturned = entry.status() == Some(Status::Confirmed);
            entry.is_missing_name() && entry.pass > self.passes.made && !is_overturned
        };
        let (raised, raised_left_out) = self.reminders(|entry| !is_news(entry));
        let mut task = Raise {
            pass,
            raised,
            raised_left_out,
            edits_applied: self.edits.applied.len(),
            known_ids: self.ledger.items().iter().map(|item| item.id).collect(),
            ..Raise::default()
        };
        for item in self.gaps() {
            let (id, retry) = (item.id, item.fault.clone());
            match &item.kind {
                ItemKind::Part { span, title, .. } => {
                    let (line, title) = (self.plan.line_of(*span), title.clone());
                    task.parts.push(PartItem { id, line, title, retry });
                }
                ItemKind::File(file) => {
                    let (path, why) = (file.path.clone(), short(&file.why));
                    task.related.push(FileItem { id, path, why, retry });
                }
            }
        }
        task
    }

    fn check_summary(&self, pass: u32) -> CheckSummary {
        let is_news =
            |id: DoubtId| self.ledger[id].pass == pass && self.still_missing(id).is_some();
        let missing: Vec<_> = self.names.missing.iter().filter(|(id, _)| is_news(**id)).collect();
        let mut unsure: Vec<_> = self.names.unsure.iter().filter(|_| pass == 1).collect();
        // A near miss is the likeliest to be a real error.
        unsure.sort_by_key(|reference| reference.suggestion.is_none());
        CheckSummary {
            left_out: missing.len().saturating_sub(MOST_MISSING)
                + unsure.len().saturating_sub(MOST_UNSURE),
            missing: (missing.into_iter().take(MOST_MISSING))
                .map(|(id, reference)| describe(Some(*id), reference))
                .collect(),
            unsure: unsure.into_iter().take(MOST_UNSURE).map(|it| describe(None, it)).collect(),
        }
    }

    /// The doubts that got past pruning, the confirmed last, and how many are left out.
    pub(super) fn reminders(&self, wanted: impl Fn(&Entry) -> bool) -> (Vec<Listed>, usize) {
        let got_past = |entry: &&Entry| match entry.raiser {
            Raiser::Template | Raiser::Gap(_) => entry.decision().is_some(),
            Raiser::Model | Raiser::Check(_) => entry.got_past_pruning(),
        };
        let mut entries: Vec<&Entry> =
            self.ledger.iter().filter(got_past).filter(|it| wanted(it)).collect();
        entries.sort_by_key(|entry| entry.status() == Some(Status::Confirmed));
        let left_out = entries.len().saturating_sub(MOST_REMINDERS);
        (entries.into_iter().take(MOST_REMINDERS).map(Listed::reminder).collect(), left_out)
    }
}

fn describe(id: Option<DoubtId>, reference: &Reference) -> CheckedName {
    CheckedName {
        id,
        reference: short(&reference.reference),
        line: reference.line,
        why: short(&reference.why),
        suggestion: reference.suggestion.as_deref().map(short),
    }
}

fn short(text: &str) -> String {
    text::clip(text, REFERENCE_CHARS).into_owned()
}
