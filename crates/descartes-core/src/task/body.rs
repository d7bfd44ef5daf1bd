//! The data of each task. Fields that change least come first, for providers' prefix caches.

use serde::Serialize;

use crate::ledger::Entry;
use crate::{DoubtId, Impact, Kind, Status, text};

const FIELD_CHARS: usize = 500;
/// The reviser must see all that the user said.
const ANSWER_CHARS: usize = 16 * 1024;
const REMINDER_CHARS: usize = 160;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Body {
    Draft {
        /// An agent has the task already, as it has the plan in the other kinds.
        #[serde(skip_serializing_if = "Option::is_none")]
        task: Option<String>,
        evidence: Vec<Excerpt>,
    },
    Raise(Raise),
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
pub(crate) struct Raise {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) plan: Option<String>,
    pub(crate) pass: u32,
    #[serde(skip_serializing_if = "CheckSummary::is_empty")]
    pub(crate) check: CheckSummary,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) decided: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) raised: Vec<Listed>,
    #[serde(skip_serializing_if = "text::is_zero")]
    pub(crate) raised_left_out: usize,
    #[serde(skip_serializing_if = "text::is_zero")]
    pub(crate) edits_applied: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Judge {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) known: Vec<Listed>,
    pub(crate) evidence: Vec<Excerpt>,
    /// How many lower-ranked passages did not fit.
    #[serde(skip_serializing_if = "text::is_zero")]
    pub(crate) evidence_left_out: usize,
    pub(crate) doubts: Vec<Listed>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct CheckSummary {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) missing: Vec<Missing>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) unsure: Vec<Unsure>,
    #[serde(skip_serializing_if = "text::is_zero")]
    pub(crate) left_out: usize,
}

impl CheckSummary {
    fn is_empty(&self) -> bool {
        self.missing.is_empty() && self.unsure.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Missing {
    pub(crate) id: DoubtId,
    #[serde(flatten)]
    pub(crate) name: Unsure,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Unsure {
    pub(crate) reference: String,
    pub(crate) line: usize,
    pub(crate) why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) suggestion: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Excerpt {
    pub(crate) source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<usize>,
    pub(crate) text: String,
}

/// A doubt in a list, with as much of it as the reader needs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Listed {
    pub(crate) id: DoubtId,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
    claim: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    impact: Option<Impact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resolution: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    retry: Option<String>,
}

impl Listed {
    /// The claim and its status, so that it is not raised again.
    pub(crate) fn reminder(entry: &Entry) -> Self {
        Self {
            id: entry.id,
            doubt: None,
            claim: text::clip(&entry.subject.claim, REMINDER_CHARS).into_owned(),
            kind: None,
            impact: None,
            status: entry.status(),
            resolution: None,
            retry: None,
        }
    }

    /// A reminder with what was found, where the claim alone does not say it.
    pub(crate) fn knowledge(entry: &Entry) -> Self {
        let resolution = || text::clip(&entry.resolution(), 2 * REMINDER_CHARS).into_owned();
        Self { resolution: entry.warrants_edit().then(resolution), ..Self::reminder(entry) }
    }

    pub(crate) fn to_prune(entry: &Entry) -> Self {
        Self { impact: Some(entry.subject.impact()), kind: None, ..Self::to_judge(entry) }
    }

    pub(crate) fn to_judge(entry: &Entry) -> Self {
        Self {
            doubt: Some(field(&entry.subject.doubt)),
            claim: field(&entry.subject.claim),
            kind: Some(entry.subject.kind).filter(|&kind| kind != Kind::Code),
            status: None,
            retry: entry.inquest.feedback.as_deref().map(field),
            ..Self::reminder(entry)
        }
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
}

impl FindingItem {
    pub(crate) fn size(&self) -> usize {
        self.doubt.len() + self.claim.len() + self.resolution.len()
    }

    pub(crate) fn new(entry: &Entry, plan_line: Option<usize>) -> Self {
        Self {
            id: entry.id,
            status: entry.status(),
            doubt: text::clip(&entry.subject.doubt, 2 * REMINDER_CHARS).into_owned(),
            claim: text::clip(&entry.subject.claim, 2 * REMINDER_CHARS).into_owned(),
            resolution: text::clip(
                &entry.resolution(),
                if entry.status() == Some(Status::Answered) {
                    ANSWER_CHARS
                } else {
                    2 * FIELD_CHARS
                },
            )
            .into_owned(),
            source: entry.refutation().map(|finding| finding.source()),
            plan_line,
            retry: entry.mend.feedback.as_deref().map(field),
        }
    }
}

fn field(text: &str) -> String {
    text::clip(text, FIELD_CHARS).into_owned()
}
