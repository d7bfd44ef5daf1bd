//! A run at one moment, as plain data.

use std::path::PathBuf;

use descartes_core::{Report, Request, Task};
use serde::Serialize;

use super::Run;
use crate::RunId;
use crate::plan_files::PlanPaths;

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

#[derive(Clone, Debug)]
pub(crate) struct View {
    pub(crate) id: RunId,
    pub(crate) state: State,
    /// Those that await the calling agent.
    pub(crate) tasks: Vec<Task>,
    pub(crate) report: Report,
    /// The plan or task as it was given, with secrets masked.
    pub(crate) original: String,
    pub(crate) root: Option<PathBuf>,
    pub(crate) plan_paths: PlanPaths,
    pub(crate) is_compact: bool,
    pub(crate) kept: Kept,
}

/// Where a run comes from.
#[derive(Clone, Debug)]
pub(crate) enum Kept {
    InStore,
    InRecord {
        /// What stands against it here, whatever its receipts show.
        objections: Vec<&'static str>,
        /// The folders beside the root that it is read in.
        added: Vec<PathBuf>,
    },
}

impl View {
    pub(crate) fn is_record(&self) -> bool {
        matches!(self.kept, Kept::InRecord { .. })
    }

    pub(crate) fn objections(&self) -> &[&'static str] {
        match &self.kept {
            Kept::InStore => &[],
            Kept::InRecord { objections, .. } => objections,
        }
    }
}

impl Run {
    pub(crate) fn view(&self) -> View {
        let mut tasks = Vec::new();
        let state = if self.inquiry.is_finished() {
            State::Finished
        } else if self.work().is_empty() {
            tasks.extend(self.inquiry.pending().into_iter().filter_map(|request| match request {
                Request::Model(task) => Some(task),
                Request::Evidence(_) => None,
            }));
            State::NeedsReplies
        } else {
            State::Working
        };
        View {
            id: self.id.clone(),
            state,
            tasks,
            report: self.report(),
            original: self.setup.brief.text().to_owned(),
            root: self.setup.root.clone(),
            plan_paths: self.setup.plan_paths.clone(),
            is_compact: self.setup.is_compact,
            kept: Kept::InStore,
        }
    }
}
