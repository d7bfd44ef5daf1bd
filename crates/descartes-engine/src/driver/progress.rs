//! Telling a caller what a run is doing.

use descartes_core::evidence::Query;
use descartes_core::{Report, Request, TaskKind};

use crate::run::Run;
use crate::{Caller, Progress};

pub(super) fn announce(caller: &Caller, run: &Run) {
    // The event's text is worked out only for a subscriber that wants it.
    tracing::info!(target: "descartes", "{}", message(run.work().first(), &run.report()));
    if let Some(listener) = &caller.listener {
        let report = run.report();
        let message = message(run.work().first(), &report);
        listener(Progress { run_id: run.id().clone(), message, report });
    }
}

fn message(next: Option<&Request>, report: &Report) -> String {
    let activity = match next {
        Some(Request::Model(task)) => match task.kind() {
            TaskKind::Draft => "drafting a plan",
            TaskKind::Raise => "raising doubts",
            TaskKind::Prune => "doubting the doubts",
            TaskKind::Judge => "weighing the evidence",
            TaskKind::Revise => "revising the plan",
            _ => "asking the model",
        },
        Some(Request::Evidence(lookup)) => match lookup.query() {
            Query::Check(_) => "checking what the plan names",
            Query::Gather(_) => "gathering evidence",
            Query::NamedCode { .. } => "reading the code that the plan names",
            _ => "verifying citations",
        },
        None => "done for now",
    };
    // Before the first pass the log holds only template questions, which are no progress.
    if report.passes_used == 0 {
        return activity.into();
    }
    let total = report.doubt_log.len();
    let settled = total.saturating_sub(report.open_doubts);
    format!("{activity} (pass {}, {settled} of {total} doubts settled)", report.passes_used)
}
