//! A run in a form that any later release can go on from, whatever its rules.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Inquiry;
use super::draft::Drafting;
use crate::ledger::{Entry, Raiser, State};
use crate::proposal::{Doubt, Unverified};
use crate::{DoubtId, LogEntry, Report, SetAside, Stop};

/// A run's report, with what else it takes to go on. Store one beside the replies: replay is exact,
/// but only under the same [`REPLAY_VERSION`](crate::REPLAY_VERSION).
///
/// Its receipts are taken as the verifier left them. Keep it where you keep the replies, and use
/// [`Report::recheck`] to learn whether they still hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(super) report: Report,
    pub(super) is_finished: bool,
    pub(super) is_drafted: bool,
    pub(super) requests_issued: u32,
    /// Of each doubt that may yet be asked, judged or corrected.
    pub(super) details: BTreeMap<DoubtId, Detail>,
}

/// What a report does not say of a doubt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Detail {
    pub(super) raiser: Raiser,
    pub(super) raised: Doubt,
    pub(super) is_uncorrected: bool,
    pub(super) is_disputed: bool,
    pub(super) is_reached: bool,
    pub(super) already: Option<String>,
    pub(super) reopenings: u8,
    pub(super) unverified: Option<Unverified>,
}

impl Snapshot {
    /// What [`Inquiry::report`] gave when this was taken.
    pub fn into_report(self) -> Report {
        self.report
    }

    /// The snapshot of a finished run that was stored with only its report. `self`, taken from a
    /// replay that may have gone otherwise, supplies the options of the questions not yet asked.
    #[must_use]
    pub fn with_report(mut self, report: Report) -> Self {
        self.details.retain(|&id, detail| {
            detail.is_uncorrected = report.stop == Some(Stop::Failed) && detail.is_uncorrected;
            listed(&report).any(|(listed, claim, _)| listed == id && claim == detail.raised.claim.0)
        });
        Self { report, is_finished: true, is_drafted: true, ..self }
    }
}

/// A doubt in one of a report's lists.
pub(super) enum InReport<'a> {
    Logged(&'a LogEntry),
    Pruned(&'a SetAside),
    Deferred(&'a SetAside),
    Unexamined(&'a SetAside),
}

/// Each doubt of a report, with its id and its claim.
pub(super) fn listed(report: &Report) -> impl Iterator<Item = (DoubtId, &str, InReport<'_>)> {
    (report.doubt_log.iter().map(|it| (it.id, &*it.claim, InReport::Logged(it))))
        .chain(report.pruned.iter().map(|it| (it.id, &*it.claim, InReport::Pruned(it))))
        .chain(report.deferred.iter().map(|it| (it.id, &*it.claim, InReport::Deferred(it))))
        .chain(report.unexamined.iter().map(|it| (it.id, &*it.claim, InReport::Unexamined(it))))
}

impl Inquiry {
    /// The run as it stands, for [`resume`](Self::resume).
    pub fn snapshot(&self) -> Snapshot {
        let detail = |entry: &Entry| Detail {
            raiser: entry.raiser.clone(),
            raised: entry.subject.as_raised(),
            is_uncorrected: entry.owes_correction() || entry.unfollowed().is_some(),
            is_disputed: entry.trail.is_disputed,
            is_reached: entry.trail.is_reached,
            already: entry.trail.already.clone(),
            reopenings: entry.trail.reopenings,
            unverified: entry.trail.unverified.clone(),
        };
        // The next check must know a name that was overturned for its own.
        let is_over = |entry: &&Entry| {
            matches!(entry.state, State::Confirmed(_) | State::Pruned(_)) && !entry.is_from_check()
        };
        let live = self.ledger.iter().filter(|it| !is_over(it));
        Snapshot {
            report: self.report(),
            is_finished: self.is_finished(),
            is_drafted: matches!(self.drafting, Drafting::Done),
            requests_issued: self.requests_issued,
            details: live.map(|it| (it.id, detail(it))).collect(),
        }
    }
}
