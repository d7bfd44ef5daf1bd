//! Says in plain words how a run went.

use super::{Halt, Inquiry};
use crate::Status;
use crate::ledger::{Raiser, State};
use crate::text::counted;

const FLOOR_ONLY: &str = "the run holds only the reference check and template questions";

impl Inquiry {
    pub(super) fn note(&self) -> String {
        let passes = counted(self.passes as usize, "pass");
        let outcome = match &self.halt {
            None if self.has_heard_model => format!("The run is not finished, after {passes}."),
            None => format!("No model has doubted the plan yet, so {FLOOR_ONLY}."),
            Some(Halt::NoModel) => format!("No model is configured, so {FLOOR_ONLY}."),
            Some(Halt::Failed(cause)) => {
                let floor = if self.has_heard_model {
                    String::new()
                } else {
                    format!("Until then {FLOOR_ONLY}.")
                };
                format!("{}. `step` tries again. {floor}", cause.trim_end_matches('.'))
            }
            Some(Halt::Converged) => format!("Converged in {passes}."),
            Some(Halt::Ceiling) => {
                format!("Stopped at the ceiling of {passes}, before a pass found nothing new.")
            }
            Some(Halt::Budget) => {
                let left = self
                    .ledger
                    .iter()
                    .filter(|entry| matches!(entry.state, State::Unexamined))
                    .count();
                format!(
                    "The budget of {} left {left} unexamined.",
                    counted(self.brief.budget as usize, "doubt")
                )
            }
        };
        format!("{} {}", outcome.trim_end(), self.summary()).trim_end().to_owned()
    }

    fn summary(&self) -> String {
        let labels = [
            (Status::Confirmed, "confirmed"),
            (Status::Refuted, "refuted"),
            (Status::Answered, "answered"),
            (Status::NeedsHuman, "for the user"),
            (Status::Unknown, "unknown"),
        ];
        let mut parts = Vec::new();
        for (status, label) in labels {
            let count = self.ledger.iter().filter(|entry| entry.status() == Some(status)).count();
            parts.extend((count > 0).then(|| format!("{count} {label}")));
        }
        let mut sentences =
            Vec::from_iter((!parts.is_empty()).then(|| format!("Doubts: {}.", parts.join(", "))));
        if !self.edits.is_empty() {
            sentences.push(format!("The plan got {}.", counted(self.edits.len(), "edit")));
        }
        let was_judged = self.ledger.iter().any(|entry| {
            matches!(entry.raiser, Raiser::Model)
                && (entry.inquest.tries > 0 || matches!(entry.state, State::Settled(_)))
        });
        if matches!(self.halt, Some(Halt::Converged)) && !was_judged {
            sentences.push("Nothing was judged against evidence.".into());
        }
        sentences.join(" ")
    }
}
