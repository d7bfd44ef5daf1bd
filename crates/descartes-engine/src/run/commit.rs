//! The one way in which a run changes.
//!
//! Every change goes through [`Run::commit`], which appends to the log only if nobody else has since
//! it was read, and otherwise reads what they added and decides again. So any number of calls and
//! processes may work on one run, and each reply is applied once.

use descartes_core::{Inquiry, Reply, ReplyError, Request, RequestId, Snapshot};

use super::input::Input;
use super::{Run, unwritable};
use crate::Error;
use crate::store::{Appended, Change, Lessons, Store};

impl Run {
    /// Stores the input that is `due`, if one still is once the run has caught up with its log.
    pub(super) fn note_if_due(
        &mut self,
        store: &Store,
        due: impl Fn(&Self) -> Option<Input>,
    ) -> Result<(), Error> {
        if due(self).is_none() {
            return Ok(());
        }
        self.commit(store, |draft| {
            if let Some(input) = due(&draft.run) {
                draft.note(input);
            }
            Ok(())
        })
    }

    /// Applies what others have appended to the log.
    pub(crate) fn catch_up(&mut self, store: &Store) -> Result<(), Error> {
        for entry in store.entries(&self.id, self.position)? {
            self.memos = None;
            let applied = Input::from_entry(entry).and_then(|input| self.apply(&input).ok());
            applied.ok_or_else(|| Error::CannotResume(self.id.clone()))?;
        }
        Ok(())
    }

    /// Stores and applies all the inputs that `decide` pushes, or none if it fails.
    pub(super) fn commit<T>(
        &mut self,
        store: &Store,
        decide: impl Fn(&mut Draft) -> Result<T, Error>,
    ) -> Result<T, Error> {
        loop {
            self.catch_up(store)?;
            let mut draft = Draft { run: self.clone(), inputs: Vec::new() };
            let decided = decide(&mut draft)?;
            let Draft { mut run, mut inputs } = draft;
            if inputs.is_empty() {
                return Ok(decided);
            }
            if let Some(start) = run.unlogged_start.take() {
                inputs.insert(0, Input::Resumed(Box::new(Snapshot::clone(&start))));
                run.position += 1;
            }
            let (checkpoint, lessons) = if self.has_own_snapshot && self.is_mid_wave(&run, &inputs)
            {
                (None, Lessons::default())
            } else {
                (Some(run.checkpoint()?), run.lessons_since(self))
            };
            let entries: Result<Vec<_>, _> = inputs.into_iter().map(Input::into_entry).collect();
            let change = Change { entries: entries.map_err(unwritable)?, checkpoint, lessons };
            match store.append(&self.id, self.position, &change)? {
                Appended::Stored => {
                    *self = Self { has_own_snapshot: true, ..run };
                    return Ok(decided);
                }
                Appended::Overtaken => {}
                Appended::RunDeleted => return Err(Error::UnknownRun(self.id.to_string())),
            }
        }
    }

    /// Whether `inputs`, which led to `later`, are only some of a wave's replies. Those are not
    /// applied until the rest are in, so the snapshot and the memos are as they were.
    fn is_mid_wave(&self, later: &Self, inputs: &[Input]) -> bool {
        inputs.iter().all(|input| matches!(input, Input::Reply { .. } | Input::Spent(_)))
            && self.inquiry.pending().iter().any(|it| later.inquiry.request(it.id()).is_some())
    }

    pub(super) fn apply(&mut self, input: &Input) -> Result<(), ReplyError> {
        let misfit = |problem: String| ReplyError::Malformed { field: "log".into(), problem };
        match input {
            Input::Reply { id, request, reply } => {
                if self.digest_of(*id) != *request {
                    return Err(misfit(format!("request {id} asks something else now")));
                }
                self.inquiry.handle_reply(*id, reply)?;
            }
            Input::Retry => _ = self.inquiry.retry(),
            Input::Context { .. } => self.failure_shown &= !self.inquiry.look_again(),
            Input::Decided(answers) => self.decide_again(answers).map_err(misfit)?,
            Input::Resumed(snapshot) => {
                let resumed = Inquiry::resume(self.setup.brief.clone(), snapshot);
                self.inquiry = resumed.map_err(|error| misfit(error.to_string()))?;
                self.unlogged_start = None;
            }
            Input::Answers(_) => return Err(misfit("these answers name no claim".into())),
            Input::Spent(_) | Input::FailureShown | Input::AdviceShown(_) => {}
        }
        self.keep_books(input);
        self.position += 1;
        Ok(())
    }

    /// What an input means for the run's costs, and for what its callers have seen.
    pub(super) fn keep_books(&mut self, input: &Input) {
        match input {
            Input::Spent(more) => self.spending.add(more),
            Input::FailureShown => self.failure_shown = true,
            // The run goes on, so a failure that follows is a new one.
            Input::Retry | Input::Decided(_) | Input::Answers(_) => self.failure_shown = false,
            Input::AdviceShown(advice) => self.advice_shown.clone_from(advice),
            Input::Reply { .. } | Input::Resumed(_) | Input::Context { .. } => {}
        }
    }

    fn digest_of(&self, id: RequestId) -> Option<u64> {
        self.inquiry.request(id).map(Request::digest)
    }
}

/// A copy of a run, with the inputs that it has taken and the store has not.
pub(super) struct Draft {
    pub(super) run: Run,
    inputs: Vec<Input>,
}

impl Draft {
    pub(super) fn reply(&mut self, id: RequestId, reply: Reply) -> Result<(), ReplyError> {
        let request = self.run.digest_of(id);
        self.run.inquiry.handle_reply(id, &reply)?;
        self.keep(Input::Reply { id, request, reply });
        Ok(())
    }

    /// Adds an input that the inquiry has taken already.
    pub(super) fn keep(&mut self, input: Input) {
        self.run.keep_books(&input);
        self.run.position += 1;
        self.inputs.push(input);
    }

    /// Adds an input that no run refuses.
    pub(super) fn note(&mut self, input: Input) {
        if self.run.apply(&input).is_ok() {
            self.inputs.push(input);
        }
    }
}
