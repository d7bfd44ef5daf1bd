//! A run's results: the whole, its verdict, one doubt, and a page of the plan.

use descartes_core::{DoubtId, Task, Verdict};
use serde_json::{Value, json};

use super::{Object, RESULT_CHARS, compact, cuts, files, fit, guidance, object, size};
use crate::outcome::Call;
use crate::{Error, Outcome, State};

/// What tasks or a page of the plan may fill. The rest holds a report at its smallest.
const PAYLOAD_CHARS: usize = 32_000;
/// What the reasons may fill. The rest holds the field names, the note and the count of those left out.
const REASONS_CHARS: usize = RESULT_CHARS - 400;
/// So that one long reason does not crowd out the others.
const LONGEST_REASON: usize = 1000;

impl Outcome {
    /// The tool's result, within [`RESULT_CHARS`]. A large wave is handed out
    /// in parts, and a large report sheds detail, which `omitted` lists.
    pub fn to_json(&self) -> Value {
        let tasks = self.tasks();
        let placed: Vec<_> = tasks.iter().map(|task| self.placed(object(json!(task)))).collect();
        let handed_out = size::how_many_fit(&placed, PAYLOAD_CHARS).max(1).min(tasks.len());
        let result = self.result(&tasks[..handed_out]);
        if self.is_compact() && self.state() == State::Finished {
            fit::by_cuts(result, cuts::COMPACT, compact::fits).into()
        } else {
            fit::by_cuts(result, cuts::REPORT, size::fits).into()
        }
    }

    /// The same result with nothing left out, for a file or a pipe. A compact one keeps its shape.
    pub fn to_full_json(&self) -> Value {
        self.result(self.tasks()).into()
    }

    /// `{proceed, blocking_questions}` for any verdict, within [`RESULT_CHARS`].
    /// If the whole does not fit, long reasons are cut short, and those that still find no room
    /// become "and N more".
    pub fn verdict_json(verdict: &Verdict) -> Value {
        let mut result = json!(verdict);
        if size::within(&result, RESULT_CHARS).is_some() {
            return result;
        }
        let mut reasons = Vec::from_iter(verdict.blocking_questions.iter().map(|it| json!(it)));
        for reason in &mut reasons {
            fit::clip(reason, LONGEST_REASON);
        }
        let left_out = reasons.split_off(size::how_many_fit(&reasons, REASONS_CHARS)).len();
        if left_out > 0 {
            reasons.push(format!("and {left_out} more").into());
        }
        result["blocking_questions"] = reasons.into();
        result
    }

    /// One doubt in full, within [`RESULT_CHARS`]: its entry's fields, `list`
    /// (the part of the report that holds it), `follow_ups` (ids), the `edits` that it caused, and
    /// its `question`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the run has no such doubt.
    pub fn doubt_json(&self, id: DoubtId) -> Result<Value, Error> {
        let report = self.report();
        let logged = report.doubt_log.iter().find(|entry| entry.id == id);
        let set_aside = [
            ("pruned", &report.pruned),
            ("deferred", &report.deferred),
            ("unexamined", &report.unexamined),
        ];
        let found = logged.map(|entry| ("doubt_log", json!(entry))).or_else(|| {
            set_aside.into_iter().find_map(|(name, list)| {
                Some((name, json!(list.iter().find(|entry| entry.id == id)?)))
            })
        });
        let Some((list, entry)) = found else {
            let problem = format!("this run has no doubt {id}: use an `id` from its report");
            return Err(Error::invalid("doubt", problem));
        };
        let children = report.doubt_log.iter().filter(|entry| entry.parent == Some(id));
        let follow_ups: Vec<_> = children.map(|entry| entry.id).collect();
        let edits = report.edits.iter().zip(self.edits());
        let edits = edits.filter(|(edit, _)| edit.because.contains(&id));
        let edits: Vec<_> = edits.map(|(_, json)| json).collect();

        let mut result = object(json!({"run_id": self.run_id(), "list": list}));
        result.extend(self.placed(object(entry)));
        result.extend(object(json!({"follow_ups": follow_ups, "edits": edits})));
        if let Some(question) = report.questions.iter().find(|question| question.id == id) {
            result.insert("question".into(), json!(question));
        }
        Ok(fit::by_cuts(result, cuts::DOUBT, size::fits).into())
    }

    /// One page of the revised plan, counted from 1: `{run_id, plan_page, plan_pages, plan}`. The
    /// pages join into the whole plan with nothing between them.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the plan has no such page.
    pub fn plan_page_json(&self, page: usize) -> Result<Value, Error> {
        Ok(self.page(&self.report().plan, page)?.into())
    }

    /// As [`plan_page_json`](Self::plan_page_json), for [one file](Self::plan_file) of the plan,
    /// which the result names as `file`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the plan has no such file, or that no such page.
    pub fn file_page_json(&self, name: &str, page: usize) -> Result<Value, Error> {
        let file = self.plan_file(name)?;
        let mut result = self.page(&file.text, page)?;
        result.insert("file".into(), file.name.into());
        Ok(result.into())
    }

    fn page(&self, text: &str, page: usize) -> Result<Object, Error> {
        let pages = size::pages(text, PAYLOAD_CHARS);
        let count = pages.len();
        let text = page.checked_sub(1).and_then(|index| pages.get(index)).ok_or_else(|| {
            Error::invalid("plan_page", format!("there is no page {page}: ask for 1 to {count}"))
        })?;
        let run = self.run_id();
        Ok(object(json!({"run_id": run, "plan_page": page, "plan_pages": count, "plan": text})))
    }

    fn placed(&self, mut fields: Object) -> Object {
        files::place_lines(&mut fields, &self.files());
        fields
    }

    fn edits(&self) -> Vec<Value> {
        if self.run.plan_paths.is_joined() {
            self.file_edits().iter().map(|edit| json!(edit)).collect()
        } else {
            self.report().edits.iter().map(|edit| json!(edit)).collect()
        }
    }

    fn result(&self, tasks: &[Task]) -> Object {
        let mut result = object(json!({"run_id": self.run_id(), "state": self.state()}));
        let finished = self.state() == State::Finished;
        if finished {
            let verdict = self.verdict();
            result.insert("proceed".into(), verdict.proceed.into());
            let reasons = if self.is_compact() {
                compact::reasons(&verdict.blocking_questions, self.report())
            } else {
                verdict.blocking_questions
            };
            result.insert("blocking_questions".into(), reasons.into());
        }
        if matches!(self.call, Call::Answer(_)) {
            result.insert("answered".into(), json!(self.answered));
        }
        if !self.taken.is_empty() {
            result.insert("taken".into(), json!(self.taken));
        }
        match (self.state(), self.call.front_end()) {
            (State::NeedsReplies, Some(front_end)) => {
                let held_back = self.tasks().len() - tasks.len();
                let instruction = guidance::instruction(self.run_id(), front_end, tasks, held_back);
                result.insert("next".into(), json!({"instruction": instruction, "tasks": tasks}));
            }
            _ => {
                result.insert("hint".into(), guidance::hint(self).into());
            }
        }
        if self.call.returns_report(finished, self.run.is_compact) {
            let report = self.report();
            result.extend(if self.is_compact() {
                compact::report(report)
            } else {
                object(json!(report))
            });
            result.insert("edits".into(), self.edits().into());
        }
        if self.run.plan_paths.is_joined() {
            result.insert("files".into(), self.files().iter().map(|file| file.name).collect());
        }
        self.placed(result)
    }
}
