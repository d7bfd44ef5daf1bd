//! What one run leaves for later runs on the same repository.

use serde::{Deserialize, Serialize};

use crate::evidence::Origin;
use crate::ledger::{Subject, normalise};
use crate::proposal::{Doubt, Opinion};
use crate::verify::Finding;
use crate::{Receipt, Status, Via};

/// A finding, an open claim or a decision, to be stored under its [`key`](Self::key).
///
/// A memo is a proposal like any other: a later run verifies its receipts again before it counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memo {
    pub(crate) key: String,
    pub(crate) doubt: String,
    pub(crate) claim: String,
    pub(crate) resolution: String,
    #[serde(flatten)]
    pub(crate) matter: Matter,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) mending: Option<Mending>,
    #[serde(skip)]
    pub(crate) is_recalled: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Matter {
    Finding {
        said: Opinion,
        receipts: Vec<Receipt>,
        follow_ups: Vec<Doubt>,
    },
    /// Judged without result. The same judge need not see the same evidence again.
    Unsettled {
        evidence: Digest,
        is_for_user: bool,
        is_from_web: bool,
        leads: Vec<String>,
    },
    Decision(Box<Ruling>),
}

/// The circumstances of a decision, which say where else it holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ruling {
    pub(crate) raised: Doubt,
    pub(crate) via: Via,
    pub(crate) accepts_risk: bool,
    /// What had refuted the claim, if anything had.
    pub(crate) refutation: Option<Digest>,
    /// The plan as it was given, and as it was revised.
    pub(crate) plans: [Digest; 2],
}

/// How one plan was changed to follow a refutation or a decision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mending {
    pub(crate) plan_before: Digest,
    pub(crate) plan_after: Digest,
    pub(crate) edits: Vec<RememberedEdit>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct RememberedEdit {
    /// Its place among all of the run's edits.
    pub(crate) order: usize,
    pub(crate) find: String,
    pub(crate) replace: String,
}

/// Tells whether texts have changed. It is FNV-1a, which unlike the standard hasher is the same in
/// every release. A collision could only skip a step, and never settle a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Digest(u64);

impl Digest {
    /// What a finding's receipts say, wherever their lines have moved to.
    pub(crate) fn of_finding(finding: &Finding) -> Self {
        let says = |receipt: &Receipt| match receipt {
            Receipt::Quote(quote) => quote.quote.clone(),
            Receipt::Search(_) => receipt.location(),
        };
        Self::of(finding.receipts().iter().map(says).collect::<Vec<_>>().iter().map(String::as_str))
    }

    pub(crate) fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let bytes = texts.into_iter().flat_map(|text| text.trim_end().bytes().chain([0]));
        Self(bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        }))
    }
}

pub(crate) fn finding_key(subject: &Subject) -> String {
    format!("claim: {}", normalise(&subject.claim))
}

/// A decision holds only for the very question that was asked, about the very same claim.
pub(crate) fn decision_key(subject: &Subject) -> String {
    format!("decision: {}\n{}", normalise(&subject.doubt), normalise(&subject.claim))
}

impl Memo {
    /// What to store it under. A newer memo with the same key replaces it.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The question.
    pub fn doubt(&self) -> &str {
        &self.doubt
    }

    /// The statement that was in doubt.
    pub fn claim(&self) -> &str {
        &self.claim
    }

    /// What the evidence showed, or the user said.
    pub fn resolution(&self) -> &str {
        &self.resolution
    }

    /// Where the doubt stood.
    pub fn status(&self) -> Status {
        match self.matter {
            Matter::Finding { said, .. } => said.status(),
            Matter::Unsettled { is_for_user: true, .. } => Status::NeedsHuman,
            Matter::Unsettled { is_for_user: false, .. } => Status::Unknown,
            Matter::Decision(_) => Status::Answered,
        }
    }

    /// The first receipt's location, or `user`.
    pub fn source(&self) -> Option<String> {
        match &self.matter {
            Matter::Finding { receipts, .. } => receipts.first().map(Receipt::location),
            Matter::Unsettled { .. } => None,
            Matter::Decision(_) => Some("user".into()),
        }
    }

    /// Whether the user decided it.
    pub fn is_decision(&self) -> bool {
        matches!(self.matter, Matter::Decision(_))
    }

    /// Whether it rests on a page, which cannot be read again offline. Such a memo should expire.
    pub fn is_from_web(&self) -> bool {
        match &self.matter {
            Matter::Finding { receipts, .. } => receipts
                .iter()
                .any(|it| matches!(it, Receipt::Quote(quote) if quote.origin == Origin::Web)),
            Matter::Unsettled { is_from_web, .. } => *is_from_web,
            Matter::Decision(_) => false,
        }
    }

    /// Whether the run took it from memory, in which case it is no newer than it was.
    pub fn is_recalled(&self) -> bool {
        self.is_recalled
    }
}
