//! What a call returns, as values and as JSON.

mod guidance;
mod shed;
mod size;
mod verdict;

use descartes_core::{DoubtId, Report, Task, Verdict};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::caller::FrontEnd;
use crate::{Error, RunId};

/// The most characters in a result's compact JSON. Hosts cut or refuse longer ones.
pub const RESULT_CHARS: usize = 40_000;

/// What tasks or a page of the plan may fill. The rest holds a report at its smallest.
const PAYLOAD_CHARS: usize = 32_000;

type Object = Map<String, Value>;

/// Whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// The caller's: it answers the tasks through `step`.
    NeedsReplies,
    /// The program's: `step` waits for the run, or resumes it.
    Working,
    /// Nobody's.
    Finished,
}

/// The call that an outcome answers, which decides what its JSON carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Call {
    Doubt(FrontEnd),
    Step(FrontEnd),
    Answer(FrontEnd),
    Report,
}

impl Call {
    /// Results between the first and the last stay small.
    pub(crate) fn returns_report(self, is_finished: bool) -> bool {
        is_finished || matches!(self, Self::Doubt(_) | Self::Report)
    }

    fn front_end(self) -> Option<FrontEnd> {
        match self {
            Self::Doubt(it) | Self::Step(it) | Self::Answer(it) => Some(it),
            Self::Report => None,
        }
    }
}

/// A run as a call left it.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) call: Call,
    pub(crate) run_id: RunId,
    pub(crate) state: State,
    pub(crate) tasks: Vec<Task>,
    pub(crate) answered: Vec<DoubtId>,
    pub(crate) report: Report,
    pub(crate) original: String,
}

impl Outcome {
    /// The run.
    pub fn run_id(&self) -> &RunId {
        &self.run_id
    }

    /// Whose turn it is.
    pub fn state(&self) -> State {
        self.state
    }

    /// Every task that awaits the caller. Empty unless the state is [`State::NeedsReplies`].
    pub fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    /// The doubts that this call answered, those whose advice it accepted included.
    pub fn answered(&self) -> &[DoubtId] {
        &self.answered
    }

    /// The whole report so far.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The plan or task as it was given, with secrets masked.
    pub fn original_plan(&self) -> &str {
        &self.original
    }

    /// Whether to go ahead, and if not, why.
    pub fn verdict(&self) -> Verdict {
        self.report.verdict()
    }

    /// The tool's result, within [`RESULT_CHARS`]. A large wave is handed out in parts, and a large
    /// report sheds detail, which `omitted` lists.
    pub fn to_json(&self) -> Value {
        let mut room = PAYLOAD_CHARS;
        let fitting = self.tasks.iter().take_while(|task| {
            size::within(task, room).inspect(|size| room = room.saturating_sub(size + 1)).is_some()
        });
        let handed_out = fitting.count().max(1).min(self.tasks.len());
        shed::report(self.result(&self.tasks[..handed_out])).into()
    }

    /// The same result with nothing left out, for a file or a pipe.
    pub fn to_full_json(&self) -> Value {
        self.result(&self.tasks).into()
    }

    /// One doubt in full, within [`RESULT_CHARS`]: its entry's fields, `list` (the part of the
    /// report that holds it), `follow_ups` (ids), the `edits` that it caused, and its `question`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the run has no such doubt.
    pub fn doubt_json(&self, id: DoubtId) -> Result<Value, Error> {
        let report = &self.report;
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
        let edits: Vec<_> = report.edits.iter().filter(|edit| edit.because.contains(&id)).collect();

        let mut result = object(json!({"run_id": self.run_id, "list": list}));
        result.extend(object(entry));
        result.extend(object(json!({"follow_ups": follow_ups, "edits": edits})));
        if let Some(question) = report.questions.iter().find(|question| question.id == id) {
            result.insert("question".into(), json!(question));
        }
        Ok(shed::doubt(result).into())
    }

    /// One page of the revised plan, counted from 1: `{run_id, plan_page, plan_pages, plan}`. The
    /// pages join into the whole plan with nothing between them.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the plan has no such page.
    pub fn plan_page_json(&self, page: usize) -> Result<Value, Error> {
        let pages = size::pages(&self.report.plan, PAYLOAD_CHARS);
        let count = pages.len();
        let text = page.checked_sub(1).and_then(|index| pages.get(index)).ok_or_else(|| {
            Error::invalid("plan_page", format!("there is no page {page}: ask for 1 to {count}"))
        })?;
        Ok(json!({"run_id": self.run_id, "plan_page": page, "plan_pages": count, "plan": text}))
    }

    fn result(&self, tasks: &[Task]) -> Object {
        let mut result = object(json!({"run_id": self.run_id, "state": self.state}));
        let finished = self.state == State::Finished;
        if finished {
            let verdict = self.verdict();
            result.insert("proceed".into(), verdict.proceed.into());
            result.insert("blocking_questions".into(), json!(verdict.blocking_questions));
        }
        if matches!(self.call, Call::Answer(_)) {
            result.insert("answered".into(), json!(self.answered));
        }
        match (self.state, self.call.front_end()) {
            (State::NeedsReplies, Some(front_end)) => {
                let held_back = self.tasks.len() - tasks.len();
                let instruction = guidance::instruction(&self.run_id, front_end, held_back);
                result.insert("next".into(), json!({"instruction": instruction, "tasks": tasks}));
            }
            _ => {
                result.insert("hint".into(), guidance::hint(self).into());
            }
        }
        if self.call.returns_report(finished) {
            result.extend(object(json!(self.report)));
        }
        result
    }
}

fn object(value: Value) -> Object {
    match value {
        Value::Object(fields) => fields,
        _ => Object::new(),
    }
}
