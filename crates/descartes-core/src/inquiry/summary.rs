//! Says in plain words how a run went.

use super::{Halt, Inquiry};
use crate::ledger::{Raiser, State};
use crate::text::counted;
use crate::{Coverage, Status, Stop};

const WITHOUT_MODEL: &str = "the run holds only the reference check and template questions";

impl Inquiry {
    pub(super) fn summary(&self, coverage: &Coverage) -> String {
        let mut sentences = vec![self.outcome().trim_end().to_owned()];
        sentences.extend(self.tally());
        if !self.edits.applied.is_empty() {
            sentences.push(format!("The plan got {}.", counted(self.edits.applied.len(), "edit")));
        }
        if self.passes.made > 0 {
            sentences.extend(coverage.shortfall());
        }
        let has_receipt = coverage.by_part.iter().any(|part| !part.account.receipts.is_empty());
        if self.stop() == Some(Stop::Converged) && !has_receipt && !self.was_judged() {
            sentences.push("Nothing was judged against evidence.".into());
        }
        sentences.join(" ")
    }

    fn outcome(&self) -> String {
        let passes = counted(self.passes.made as usize, "pass");
        let has_heard_model = self.passes.has_heard_model;
        let Some(Halt { stop, cause }) = &self.halt else {
            return if has_heard_model {
                format!("The run is not finished, after {passes}.")
            } else {
                format!("No model has doubted the plan yet, so {WITHOUT_MODEL}.")
            };
        };
        match stop {
            None => format!("No model is configured, so {WITHOUT_MODEL}."),
            Some(Stop::Failed) => {
                let failed = format!("{}. `step` tries again.", cause.trim_end_matches('.'));
                if has_heard_model {
                    failed
                } else {
                    format!("{failed} Until then {WITHOUT_MODEL}.")
                }
            }
            Some(Stop::Unrevised) => cause.clone(),
            Some(Stop::Converged) => format!("Converged in {passes}."),
            Some(Stop::Ceiling) => {
                format!("Stopped at the ceiling of {passes}, before a pass found nothing new.")
            }
            Some(Stop::Budget) => {
                let budget = counted(self.brief.budget as usize, "doubt");
                let left = self.ledger.iter().filter(|it| matches!(it.state, State::Unexamined));
                format!("The budget of {budget} left {} unexamined.", left.count())
            }
        }
    }

    fn was_judged(&self) -> bool {
        self.ledger.iter().any(|entry| {
            entry.raiser == Raiser::Model && (entry.trail.tries > 0 || entry.finding().is_some())
        })
    }

    fn tally(&self) -> Option<String> {
        let labels = [
            (Status::Confirmed, "confirmed"),
            (Status::Refuted, "refuted"),
            (Status::Answered, "answered"),
            (Status::NeedsHuman, "for the user"),
            (Status::Unknown, "unknown"),
        ];
        let described = labels.into_iter().filter_map(|(status, label)| {
            let count = self.ledger.iter().filter(|entry| entry.status() == Some(status)).count();
            (count > 0).then(|| format!("{count} {label}"))
        });
        let counts = described.collect::<Vec<_>>().join(", ");
        (!counts.is_empty()).then(|| format!("Doubts: {counts}."))
    }
}
