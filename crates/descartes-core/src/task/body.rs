//! The data of each task. Fields that change least come first, for providers' prefix caches.

use serde::Serialize;

use super::listed::{FIELD_CHARS, field, short};
use super::{Excerpt, Listed, Raise, Sight};
use crate::ledger::{Correction, Entry};
use crate::{DoubtId, Status, text};

/// The reviser must see all that the user said.
const ANSWER_CHARS: usize = 16 * 1024;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Body {
    Draft {
        /// An agent has the task already, as it has the plan in the other kinds.
        #[serde(skip_serializing_if = "Option::is_none")]
        task: Option<String>,
        evidence: Vec<Excerpt>,
    },
    Raise(Box<Raise>),
    Prune {
        plan: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        raised: Vec<Listed>,
        doubts: Vec<Listed>,
    },
    Judge(Judge),
    Revise {
        #[serde(skip_serializing_if = "Option::is_none")]
        plan: Option<String>,
        findings: Vec<FindingItem>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Judge {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) known: Vec<Listed>,
    pub(crate) evidence: Vec<Excerpt>,
    /// How many lower-ranked passages did not fit.
    #[serde(skip_serializing_if = "text::is_default")]
    pub(crate) evidence_left_out: usize,
    pub(crate) doubts: Vec<Listed>,
    #[serde(flatten)]
    pub(crate) sight: Sight,
    /// Whether the doubts are `plan` doubts.
    #[serde(skip)]
    pub(crate) is_of_plan: bool,
}

impl Body {
    /// The doubts that the task asks about.
    pub(crate) fn doubt_ids(&self) -> Vec<DoubtId> {
        match self {
            Self::Prune { doubts, .. } | Self::Judge(Judge { doubts, .. }) => {
                doubts.iter().map(|doubt| doubt.id).collect()
            }
            Self::Revise { findings, .. } => findings.iter().map(|finding| finding.id).collect(),
            Self::Draft { .. } | Self::Raise(_) => Vec::new(),
        }
    }

    pub(crate) fn sight_mut(&mut self) -> Option<&mut Sight> {
        match self {
            Self::Raise(raise) => Some(&mut raise.sight),
            Self::Judge(judge) => Some(&mut judge.sight),
            Self::Draft { .. } | Self::Prune { .. } | Self::Revise { .. } => None,
        }
    }

    pub(crate) fn may_ask(&self) -> bool {
        match self {
            Self::Raise(raise) => raise.sight.may_ask(),
            Self::Judge(judge) => judge.sight.may_ask(),
            Self::Draft { .. } | Self::Prune { .. } | Self::Revise { .. } => false,
        }
    }

    /// Whether its reader may see the plan. A judge of the code may not, lest it be persuaded.
    pub(crate) fn is_about_plan(&self) -> bool {
        !matches!(self, Self::Judge(Judge { is_of_plan: false, .. }))
    }
}

/// A refuted claim or a user's answer that the plan must follow.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct FindingItem {
    pub(crate) id: DoubtId,
    status: Option<Status>,
    doubt: String,
    claim: String,
    resolution: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan_line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    retry: Option<String>,
    /// Whether only the reference check refutes it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) missing_name: bool,
}

impl FindingItem {
    pub(crate) fn size(&self) -> usize {
        self.doubt.len() + self.claim.len() + self.resolution.len()
    }

    pub(crate) fn new(entry: &Entry, plan_line: Option<usize>) -> Self {
        let missing_name = entry.is_missing_name();
        let refused_definition = entry.trail.feedback.as_deref().filter(|_| missing_name);
        let room = if entry.decision().is_some() { ANSWER_CHARS } else { 2 * FIELD_CHARS };
        let retry = match entry.correction() {
            Some(Correction::Owed { fault, .. }) => refused_definition.or(fault.as_deref()),
            _ => None,
        };
        Self {
            id: entry.id,
            status: entry.status(),
            doubt: short(&entry.subject.doubt),
            claim: short(&entry.subject.claim),
            resolution: text::clip(&entry.resolution(), room).into_owned(),
            source: entry.refutation().map(|finding| finding.source()),
            plan_line,
            retry: retry.map(field),
            missing_name,
        }
    }
}
