//! Why a call failed, or a name that was given for one does not parse.

use std::fmt;
use std::str::FromStr;

use descartes_core::BriefError;

use crate::{Engine, RunId, StoreError};

/// Why a call failed. Each message is whole: it names the cause and the remedy.
///
/// A model that fails is not an error: its run ends with `stop: failed`.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is wrong. Nothing was changed.
    #[error("`{field}`: {problem}")]
    Invalid {
        /// The path of the argument, such as `replies[1].reply.doubts[0].claim`.
        field: String,
        /// What is wrong, and what to pass instead.
        problem: String,
    },
    /// The plan is empty or too large.
    #[error(transparent)]
    Brief(#[from] BriefError),
    /// The store has no such run.
    #[error("there is no run {0:?}: use the `run_id` that `doubt` returned, or start a new run")]
    UnknownRun(String),
    /// The run's inputs do not replay in this version, so it cannot go on.
    #[error(
        "run {0} cannot go on, because another version of Descartes began it or its record is \
         damaged: start a new run with `doubt`"
    )]
    CannotResume(RunId),
    /// The engine lacks a setting.
    #[error("the {engine} engine cannot start: {problem}")]
    Engine {
        /// The engine.
        engine: Engine,
        /// What is missing, and where to set it.
        problem: String,
    },
    /// The caller cancelled. The replies that had arrived are kept.
    #[error("run {0} was cancelled: `step` resumes it")]
    Cancelled(RunId),
    /// A record cannot be read.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// The store cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A worker panicked, or the runtime is shutting down.
    #[error("the work was interrupted ({0}): call again, since what was stored is kept")]
    Interrupted(String),
}

/// Why a text or a file is no record. Each message names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The file cannot be read, or is larger than [`RECORD_BYTES`](crate::RECORD_BYTES).
    #[error("the record cannot be read: {0}")]
    Unreadable(String),
    /// It is JSON, and something else.
    #[error("this is not a record: make one with `descartes export RUN`")]
    NotARecord,
    /// A later release wrote it.
    #[error("the record has format {0}, which is later than this release reads: upgrade Descartes")]
    Newer(u64),
    /// It is cut short, or lacks something.
    #[error("the record is damaged ({0:.200}): restore it from git, or export the run again")]
    Damaged(String),
}

impl Error {
    pub(crate) fn invalid(field: impl Into<String>, problem: impl fmt::Display) -> Self {
        Self::Invalid { field: field.into(), problem: problem.to_string() }
    }

    pub(crate) fn unfinished(run: &RunId) -> Self {
        Self::invalid(
            "run_id",
            format!("run {run} is not finished: `descartes step {run}` goes on with it"),
        )
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Interrupted(error.to_string())
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unknown = || Error::invalid("engine", format!("must be {}", Self::choices()));
        Self::named(text).ok_or_else(unknown)
    }
}

impl FromStr for RunId {
    type Err = Error;

    /// Fails with [`Error::UnknownRun`] on text that cannot be an id.
    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        Self::new(text).ok_or_else(|| Error::UnknownRun(text.chars().take(Self::LONGEST).collect()))
    }
}
