//! What a call on a run returns.

pub(crate) mod files;

use descartes_core::{DoubtId, Report, RequestId, Task, Verdict};

use crate::approval::Standing;
use crate::run::View;
use crate::services::Services;
use crate::types::caller::FrontEnd;
use crate::{Error, RunId, State};

/// The call that an outcome answers, which decides what its JSON carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Call {
    Doubt(FrontEnd),
    Step(FrontEnd),
    Answer(FrontEnd),
    Report,
}

impl Call {
    /// Results between the first and the last stay small, and so does a compact run's first.
    pub(crate) fn returns_report(self, is_finished: bool, is_compact: bool) -> bool {
        match self {
            Self::Report => true,
            Self::Doubt(_) => is_finished || !is_compact,
            Self::Step(_) | Self::Answer(_) => is_finished,
        }
    }

    pub(crate) fn is_command(self) -> bool {
        self.front_end() == Some(FrontEnd::CommandLine)
    }

    pub(crate) fn front_end(self) -> Option<FrontEnd> {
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
    pub(crate) run: View,
    pub(crate) standing: Standing,
    pub(crate) answered: Vec<DoubtId>,
    /// The tasks whose replies this call took.
    pub(crate) taken: Vec<RequestId>,
}

impl Outcome {
    /// It blocks, since an approval is held against today's files.
    pub(crate) fn new(services: &Services, call: Call, run: View) -> Result<Self, Error> {
        let standing = Standing::of_run(services, &run)?;
        Ok(Self { call, run, standing, answered: Vec::new(), taken: Vec::new() })
    }

    pub(crate) fn is_compact(&self) -> bool {
        self.run.is_compact && self.call != Call::Report
    }

    /// The run.
    pub fn run_id(&self) -> &RunId {
        &self.run.id
    }

    /// Whether it comes from a [`Record`](crate::Record), and so cannot be stepped or answered.
    pub fn is_from_record(&self) -> bool {
        self.run.is_record()
    }

    /// Whose turn it is.
    pub fn state(&self) -> State {
        self.run.state
    }

    /// Every task that awaits the caller. Empty unless the state is [`State::NeedsReplies`].
    pub fn tasks(&self) -> &[Task] {
        &self.run.tasks
    }

    /// The doubts that this call answered, those whose advice it accepted included.
    pub fn answered(&self) -> &[DoubtId] {
        &self.answered
    }

    /// The whole report so far.
    pub fn report(&self) -> &Report {
        &self.run.report
    }

    /// The plan or task as it was given, with secrets masked.
    pub fn original_plan(&self) -> &str {
        &self.run.original
    }

    /// Whether to go ahead, and if not, why: what [`Descartes::verdict`](crate::Descartes::verdict)
    /// gave at the time of the call. Unlike the report's own, it knows when an approval is stale.
    pub fn verdict(&self) -> Verdict {
        self.standing.verdict.clone()
    }
}
