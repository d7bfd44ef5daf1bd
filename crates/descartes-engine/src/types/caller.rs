//! Who makes a call, and how they follow it.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use descartes_backends::Reasoner;
use descartes_core::Report;
use tokio_util::sync::CancellationToken;

use crate::RunId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FrontEnd {
    Mcp,
    CommandLine,
}

/// Which paths a caller may name.
#[derive(Clone, Debug)]
pub(crate) enum Reach {
    /// The user's own command names what it likes.
    Anywhere,
    /// An MCP client keeps to the workspace, which takes in the roots that it has declared.
    Workspace(Vec<PathBuf>),
}

type Listener = Arc<dyn Fn(Progress) + Send + Sync>;

/// The front end that makes a call, with its ways to cancel the call and to watch it.
#[derive(Clone)]
pub struct Caller {
    pub(crate) front_end: FrontEnd,
    pub(crate) reach: Reach,
    pub(crate) cancel: CancellationToken,
    pub(crate) listener: Option<Listener>,
    pub(crate) sampler: Option<Arc<dyn Reasoner>>,
}

/// A run, just after it changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The run.
    pub run_id: RunId,
    /// What it is doing, in one short line that holds no outside text.
    pub message: String,
    /// What it has found so far.
    pub report: Report,
}

impl Caller {
    /// An MCP client. Its paths are confined to `DESCARTES_ROOT`, that folder in the repository's
    /// other worktrees, and the folders that were added to the workspace. Its calls return within
    /// `DESCARTES_WAIT`, and with no model configured it answers the tasks itself.
    pub fn mcp() -> Self {
        Self::new(FrontEnd::Mcp, Reach::Workspace(Vec::new()))
    }

    /// The user's own command. It may name any path, and waits as long as the run takes.
    pub fn command_line() -> Self {
        Self::new(FrontEnd::CommandLine, Reach::Anywhere)
    }

    fn new(front_end: FrontEnd, reach: Reach) -> Self {
        Self { front_end, reach, cancel: CancellationToken::new(), listener: None, sampler: None }
    }

    /// Adds to the workspace the folders that an MCP client declares as its roots.
    #[must_use]
    pub fn with_roots(mut self, roots: Vec<PathBuf>) -> Self {
        if let Reach::Workspace(declared) = &mut self.reach {
            *declared = roots;
        }
        self
    }

    /// Ends the call with [`Error::Cancelled`](crate::Error::Cancelled) when `token` is cancelled.
    /// The run's requests stop, unless another call is waiting for them.
    #[must_use]
    pub fn with_cancellation(self, token: CancellationToken) -> Self {
        Self { cancel: token, ..self }
    }

    /// Calls `listener` as the run changes, until the call returns. It must not block.
    #[must_use]
    pub fn with_progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Offers the client's own model. Give one only for a client that declares sampling, and give
    /// it on every call: `step` needs it to resume a run.
    ///
    /// The engine bounds its concurrency, and drops a call that outlasts `DESCARTES_TIMEOUT`. The
    /// sampler records its own requests on the meter.
    #[must_use]
    pub fn with_sampler(self, sampler: Arc<dyn Reasoner>) -> Self {
        Self { sampler: Some(sampler), ..self }
    }
}

impl fmt::Debug for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Caller").field("front_end", &self.front_end).finish_non_exhaustive()
    }
}
