//! Whether a report's receipts still hold.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::evidence::{Evidence, PlanFilter};
use crate::verify::{self, Dossier, Need};
use crate::{DoubtId, Report};

/// A receipt that no longer holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lapse {
    /// The doubt that it settled.
    pub id: DoubtId,
    /// That doubt's claim.
    pub claim: String,
    /// Where the proof was.
    pub location: String,
    /// What has changed.
    pub why: String,
}

impl Report {
    /// Verifies the receipts against `evidence` as it is now, and returns those that fail.
    ///
    /// Lines that only moved still hold. Receipts from the web and from the plan are passed over.
    pub fn recheck(&self, evidence: &(impl Evidence + ?Sized)) -> Vec<Lapse> {
        let receipts = || {
            self.doubt_log.iter().flat_map(|entry| entry.receipts.iter().map(move |it| (entry, it)))
        };
        let mut filter = PlanFilter::new(&self.plan);
        for edit in &self.edits {
            filter.add_lines(&edit.find);
        }
        let mut dossier = Dossier::default();
        for need in receipts()
            .filter_map(|(_, receipt)| verify::need_again(receipt))
            .collect::<BTreeSet<_>>()
        {
            match need {
                Need::Text(source) => {
                    let document = evidence.read(&source);
                    dossier.add_text(source, document, &filter);
                }
                Need::Count(search) => {
                    let tally = evidence.count(&search, &filter);
                    dossier.add_tally(search, tally);
                }
            }
        }
        let lapses = receipts().filter_map(|(entry, receipt)| {
            let why = dossier.renew(receipt).err()?;
            Some(Lapse {
                id: entry.id,
                claim: entry.claim.clone(),
                location: receipt.location(),
                why,
            })
        });
        lapses.collect()
    }
}
