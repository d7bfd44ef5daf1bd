//! An inquiry kept in step with its log in the store.

mod answers;
mod commit;
mod contexts;
mod format_1;
mod header;
mod input;
mod load;
mod masked_edits;
mod sources;
mod view;

use std::collections::HashSet;
use std::sync::Arc;

use descartes_core::{
    Audience, Failure, Inquiry, Memo, Reply, ReplyError, Report, Request, RequestId, Snapshot, Stop,
};

pub(crate) use self::answers::NONE_RECORDED;
use self::contexts::added_contexts;
use self::input::{Advice, Input};
pub(crate) use self::input::{Setup, Spending};
use self::masked_edits::fit_edits;
pub(crate) use self::sources::RunSources;
pub use self::view::State;
pub(crate) use self::view::{Kept, View};
use crate::store::Store;
use crate::{Error, NamedContext, RunId, TaskReply};

/// A run as the store has it.
pub(crate) enum Stored {
    /// Replayed through the verifier, or resumed from its snapshot.
    Live(Box<Run>),
    /// Finished by a later release, or damaged. It can be read, but not changed.
    Archived(Box<View>),
}

impl Stored {
    pub(crate) fn into_view(self) -> View {
        match self {
            Self::Live(run) => run.view(),
            Self::Archived(view) => *view,
        }
    }
}

/// Its methods that take the store block.
#[derive(Clone)]
pub(crate) struct Run {
    id: RunId,
    setup: Arc<Setup>,
    inquiry: Inquiry,
    spending: Spending,
    failure_shown: bool,
    advice_shown: Vec<Advice>,
    /// What went wrong in carrying it over from an earlier format.
    notices: Vec<String>,
    /// The snapshot that it was resumed from, until the log says so.
    unlogged_start: Option<Arc<Snapshot>>,
    /// Whether the stored snapshot is known to be of this release's making.
    has_own_snapshot: bool,
    /// The inquiry's memos, if they were worked out for the last write and nothing has come since.
    memos: Option<Arc<Vec<Memo>>>,
    /// How many entries of the log have been applied.
    position: u32,
}

impl Run {
    pub(crate) fn create(store: &Store, setup: Setup, context: &str) -> Result<Self, Error> {
        let run = Self::begin(RunId::random(), setup)?;
        store.create(&run.id, &run.new_header(context)?)?;
        Ok(Self { has_own_snapshot: true, ..run })
    }

    fn begin(id: RunId, setup: Setup) -> Result<Self, Error> {
        Ok(Self {
            id,
            inquiry: Inquiry::new(setup.brief.clone())?,
            setup: Arc::new(setup),
            spending: Spending::default(),
            failure_shown: false,
            advice_shown: Vec::new(),
            notices: Vec::new(),
            unlogged_start: None,
            has_own_snapshot: false,
            memos: None,
            position: 0,
        })
    }

    pub(crate) fn id(&self) -> &RunId {
        &self.id
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.setup
    }

    pub(crate) fn decision_memos(&self) -> Vec<Memo> {
        self.inquiry.decision_memos()
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.inquiry.is_finished()
    }

    /// Whether this copy of the run has seen more of the log than `other`.
    pub(crate) fn is_ahead_of(&self, other: &Self) -> bool {
        self.position > other.position
    }

    /// The pending requests that the program answers, as opposed to the calling agent.
    pub(crate) fn work(&self) -> Vec<Request> {
        let mut pending = self.inquiry.pending();
        pending.retain(|request| !self.is_for_agent() || matches!(request, Request::Evidence(_)));
        pending
    }

    pub(crate) fn report(&self) -> Report {
        self.completed(self.inquiry.report())
    }

    /// The inquiry's report, with what only the run knows.
    fn completed(&self, mut report: Report) -> Report {
        report.commit.clone_from(&self.setup.commit);
        report.warnings.extend(self.setup.warnings.iter().chain(&self.notices).cloned());
        self.spending.write_into(&mut report);
        fit_edits(self.setup.brief.text(), &mut report);
        // A report that was stored whole has these already.
        let mut seen = HashSet::new();
        report.warnings.retain(|warning| seen.insert(warning.clone()));
        report
    }

    /// Takes every reply and context, or none.
    pub(crate) fn take_from_caller(
        &mut self,
        store: &Store,
        replies: &[TaskReply],
        contexts: &[NamedContext],
    ) -> Result<(), Error> {
        if !self.is_for_agent() && !replies.is_empty() {
            let engine = self.setup.engine;
            let problem = format!("a run on {engine} takes none: call `step` with no replies");
            return Err(Error::invalid("replies", problem));
        }
        self.commit(store, |draft| {
            for (index, TaskReply { task, text }) in replies.iter().enumerate() {
                draft
                    .reply(*task, Reply::Model(text.clone()))
                    .map_err(|error| refusal(index, &error))?;
            }
            // Citations are looked up only once all of this is stored, so the replies can cite these.
            if !contexts.is_empty() {
                let (known, _) = added_contexts(store, &draft.run.id, 0)?;
                for NamedContext { name, text } in NamedContext::new_among(contexts, known)? {
                    draft.note(Input::Context { name, text });
                }
            }
            Ok(())
        })
    }

    /// Takes the driver's replies, and what they cost. One that is no longer wanted is dropped.
    pub(crate) fn take_replies(
        &mut self,
        store: &Store,
        replies: &[(RequestId, Reply)],
        spent: &Spending,
    ) -> Result<(), Error> {
        self.commit(store, |draft| {
            if *spent != Spending::default() {
                draft.note(Input::Spent(spent.clone()));
            }
            for (id, reply) in replies {
                // Left pending, a request whose reply was refused would be paid for without end.
                if let Err(error) = draft.reply(*id, reply.clone()) {
                    let _ = draft.reply(*id, Reply::Failed(Failure::new(error)));
                }
            }
            Ok(())
        })
    }

    pub(crate) fn note_failure_shown(&mut self, store: &Store) -> Result<(), Error> {
        self.note_if_due(store, |run| {
            let has_failed = run.is_finished() && run.inquiry.report().stop == Some(Stop::Failed);
            (has_failed && !run.failure_shown).then_some(Input::FailureShown)
        })
    }

    /// A run that failed in the background is not tried again until a caller has seen why. An agent
    /// that polls with `step` would otherwise pay for one failure after another, and see none.
    pub(crate) fn retry_shown_failure(&mut self, store: &Store) -> Result<(), Error> {
        self.note_if_due(store, |run| run.failure_shown.then_some(Input::Retry))
    }

    fn is_for_agent(&self) -> bool {
        *self.setup.brief.audience() == Audience::Agent
    }
}

fn refusal(index: usize, error: &ReplyError) -> Error {
    let (field, problem) = match error {
        ReplyError::Malformed { field, problem } => (field.as_str(), problem.clone()),
        ReplyError::Stale(id) => ("task", format!("task {id} was already answered")),
        ReplyError::Unknown(id) | ReplyError::WrongKind(id) => {
            ("task", format!("this run has no task {id}"))
        }
        other => ("reply", other.to_string()),
    };
    let remedy = match field {
        "task" => "`step` with no replies lists the pending tasks",
        _ => "correct this one and send them all again",
    };
    let problem = format!("{}. No reply was taken: {remedy}", problem.trim_end_matches('.'));
    Error::invalid(format!("replies[{index}].{field}"), problem)
}

fn unwritable(cause: serde_json::Error) -> Error {
    Error::Interrupted(format!("the run could not be written as JSON: {cause}"))
}
