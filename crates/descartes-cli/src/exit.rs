//! The exit status.

use std::process::ExitCode;

use descartes_core::{Stop, Verdict};
use descartes_engine::{Error, Outcome};

use crate::output;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// Proceed, or nothing is wrong.
    Clear = 0,
    /// The plan is blocked, or its run is unfinished.
    Blocked = 1,
    /// The plan could not be checked, or the call was wrong.
    Failed = 2,
}

impl Exit {
    pub(crate) fn clear_if(is_clear: bool) -> Self {
        if is_clear { Self::Clear } else { Self::Blocked }
    }

    /// Tells the user why a command stopped.
    pub(crate) fn after(error: &anyhow::Error) -> Self {
        if let Some(Error::Cancelled(run)) = error.downcast_ref() {
            output::remark("interrupted", &format!("`descartes step {run}` resumes the run"));
            return Self::Blocked;
        }
        // Each message is whole, so its chain of causes would only repeat it.
        output::remark("error", &error.to_string());
        Self::Failed
    }
}

impl From<&Verdict> for Exit {
    fn from(verdict: &Verdict) -> Self {
        Self::clear_if(verdict.proceed)
    }
}

impl From<&Outcome> for Exit {
    /// A script can tell a provider that is down from a plan that is wrong.
    fn from(outcome: &Outcome) -> Self {
        match outcome.report().stop {
            Some(Stop::Failed) => Self::Failed,
            _ => Self::from(&outcome.verdict()),
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
