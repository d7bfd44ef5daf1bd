//! What one run leaves for later runs on the same repository.
//!
//! These types are a stored format: add to them, and rename no field.

mod bearing;

use serde::{Deserialize, Serialize};

pub(crate) use bearing::{GivenPlan, sample_lines};

use crate::digest::Digest;
use crate::plan::Mark;
use crate::proposal::{Doubt, Opinion, Unverified};
use crate::source::Origin;
use crate::text::normalise;
use crate::{Audience, Brief, Kind, Operator, Receipt, Status, Via};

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
    pub(crate) content: Content,
    #[serde(rename = "mending", default, skip_serializing_if = "Option::is_none")]
    pub(crate) correction: Option<PastCorrection>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) carry: Option<Box<Carry>>,
    /// Who gave the verdict. It stands in for that judge, and for no other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) judge: Option<JudgedBy>,
    #[serde(skip)]
    pub(crate) is_recalled: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Content {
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
    /// Asked of the user with no judging, and not answered.
    Question,
    Decision(Box<PastDecision>),
}

/// The circumstances of a decision, which say where else it holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PastDecision {
    pub(crate) raised: Doubt,
    pub(crate) via: Via,
    pub(crate) accepts_risk: bool,
    /// What had refuted the claim, if anything had.
    pub(crate) refutation: Option<Digest>,
    /// The plan as it was given, and as it was revised.
    pub(crate) plans: [Digest; 2],
}

/// How one plan came to follow a refutation or a decision, in a way that a later reader let stand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PastCorrection {
    pub(crate) plan_before: Digest,
    pub(crate) plan_after: Digest,
    pub(crate) edits: Vec<PastEdit>,
    /// The words of the plan that needed no edit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) already: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct PastEdit {
    /// Its place among all of the run's edits.
    pub(crate) order: usize,
    pub(crate) find: String,
    pub(crate) replace: String,
}

/// The plans in which a refutation or a question still stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Carry {
    pub(crate) raised: Doubt,
    /// These very plans.
    pub(crate) plans: Vec<Digest>,
    /// And any plan that has one of these texts.
    pub(crate) texts: Vec<String>,
    /// Some lines of the latest of those plans. A false claim is false in any plan, but a question
    /// belongs only to one that has most of these.
    pub(crate) lines: Vec<Digest>,
    pub(crate) unverified: Option<Unverified>,
}

/// An engine with its models. Every agent counts as one model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct JudgedBy {
    engine: String,
    audience: Audience,
}

impl JudgedBy {
    pub(crate) fn of(brief: &Brief) -> Self {
        Self { engine: brief.engine.clone(), audience: brief.audience.clone() }
    }
}

pub(crate) fn finding_key(claim: &str) -> String {
    format!("claim: {}", normalise(claim))
}

/// A decision holds only for the very question that was asked, about the very same claim.
pub(crate) fn decision_key(doubt: &str, claim: &str) -> String {
    format!("decision: {}\n{}", normalise(doubt), normalise(claim))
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
        match self.content {
            Content::Finding { said, .. } => said.status(),
            Content::Unsettled { is_for_user: true, .. } | Content::Question => Status::NeedsHuman,
            Content::Unsettled { is_for_user: false, .. } => Status::Unknown,
            Content::Decision(_) => Status::Answered,
        }
    }

    /// The first receipt's location, or `user`.
    pub fn source(&self) -> Option<String> {
        if self.is_decision() {
            Some("user".into())
        } else {
            self.receipts().first().map(Receipt::location)
        }
    }

    /// Whether the user decided it.
    pub fn is_decision(&self) -> bool {
        self.decision().is_some()
    }

    /// Whether it rests on a page, which cannot be read again offline. Such a memo should expire.
    pub fn is_from_web(&self) -> bool {
        let is_page = |it: &Receipt| matches!(it, Receipt::Quote(it) if it.origin == Origin::Web);
        matches!(self.content, Content::Unsettled { is_from_web: true, .. })
            || self.receipts().iter().any(is_page)
    }

    /// Whether the run took it from memory, in which case it is no newer than it was.
    pub fn is_recalled(&self) -> bool {
        self.is_recalled
    }

    /// The decision as someone else passes it on, under the key that its question gives. `None` if
    /// it is no decision, since a finding counts only from a judge of one's own.
    pub fn relayed(mut self) -> Option<Self> {
        let Content::Decision(decision) = &mut self.content else { return None };
        decision.via = Via::Relayed;
        let key = decision_key(&self.doubt, &self.claim);
        Some(Self { key, carry: None, judge: None, is_recalled: false, ..self })
    }

    pub(crate) fn decision(&self) -> Option<&PastDecision> {
        match &self.content {
            Content::Decision(decision) => Some(decision),
            _ => None,
        }
    }

    /// A decision's line in the marked block.
    pub(crate) fn mark(&self) -> Mark<'_> {
        Mark::Decided { question: &self.doubt, answer: &self.resolution }
    }

    pub(crate) fn receipts(&self) -> &[Receipt] {
        match &self.content {
            Content::Finding { receipts, .. } => receipts,
            _ => &[],
        }
    }

    /// The doubt, to be raised again.
    pub(crate) fn raised(&self) -> Doubt {
        let kept =
            self.decision().map(|it| &it.raised).or(self.carry.as_ref().map(|it| &it.raised));
        let bare = || Doubt::new(Operator::Assumption, Kind::Code, &self.doubt, &self.claim);
        kept.cloned().unwrap_or_else(bare)
    }
}
