//! Turns what a plan claims of a name into a finding.

use descartes_core::evidence::{Presence, Reference, Search, Tally};
use descartes_plan::references::{Claim, Mention};

/// The findings that a claim can get, each on the line that relies on the name most.
pub(super) trait Findings {
    fn finding(&self, status: Presence, why: impl Into<String>) -> Reference;

    fn found(&self, why: impl Into<String>) -> Reference;

    fn planned(&self) -> Reference;

    fn unsure(&self, why: impl Into<String>, suggestion: Option<String>) -> Reference;

    /// Unsure of what another line says of the name.
    fn unsure_at(&self, mention: &Mention, why: impl Into<String>) -> Reference;

    /// Missing, unless the plan does without it or the search fell short. All that blocks passes here.
    fn missing(
        &self,
        why: impl Into<String>,
        suggestion: Option<String>,
        proof: Option<(Search, Tally)>,
    ) -> Reference;
}

impl Findings for Claim {
    fn finding(&self, status: Presence, why: impl Into<String>) -> Reference {
        Reference::new(&self.mention.written, self.mention.line, self.kind, status, why)
    }

    fn found(&self, why: impl Into<String>) -> Reference {
        self.finding(Presence::Found, why)
    }

    fn planned(&self) -> Reference {
        self.finding(Presence::Planned, "the plan creates it")
    }

    fn unsure(&self, why: impl Into<String>, suggestion: Option<String>) -> Reference {
        let mut finding = self.finding(Presence::Unsure, why);
        finding.suggestion = suggestion;
        finding
    }

    fn unsure_at(&self, mention: &Mention, why: impl Into<String>) -> Reference {
        Reference::new(&mention.written, mention.line, self.kind, Presence::Unsure, why)
    }

    fn missing(
        &self,
        why: impl Into<String>,
        suggestion: Option<String>,
        proof: Option<(Search, Tally)>,
    ) -> Reference {
        if self.is_denied && !self.is_needed() {
            return self.unsure("not found, as the plan says", suggestion);
        }
        if let Some(gaps) = proof.as_ref().and_then(|(_, tally)| tally.gaps()) {
            return self.unsure(format!("not found, but this was not read: {gaps}"), suggestion);
        }
        let Some(proof) = proof.filter(|(_, tally)| tally.is_complete()) else {
            return self.unsure("not found, but no complete search was possible", suggestion);
        };
        let mut finding = self.finding(Presence::Missing, why);
        if self.is_denied {
            finding.why.push_str("; a denial elsewhere does not clear this line");
        }
        (finding.suggestion, finding.proof) = (suggestion, Some(proof));
        finding
    }
}
