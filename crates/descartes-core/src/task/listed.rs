//! A doubt as a task lists it.

use serde::Serialize;

use crate::ledger::Entry;
use crate::{DoubtId, Impact, Kind, Status, text};

pub(super) const FIELD_CHARS: usize = 500;
const BRIEF_CHARS: usize = 320;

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
    /// The claim and its status, with the user's words if they decided it, and no one's reasoning.
    pub(crate) fn reminder(entry: &Entry) -> Self {
        Self {
            id: entry.id,
            doubt: None,
            claim: short(&entry.subject.claim),
            kind: None,
            impact: None,
            status: entry.status(),
            resolution: entry.decision().map(|it| field(&it.answer)),
            retry: None,
        }
    }

    /// A reminder with what was found, where the claim alone does not say it.
    pub(crate) fn knowledge(entry: &Entry) -> Self {
        let is_told = entry.refutation().is_some() || entry.decision().is_some();
        Self { resolution: is_told.then(|| short(&entry.resolution())), ..Self::reminder(entry) }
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
            retry: entry.trail.feedback.as_deref().map(field),
            ..Self::reminder(entry)
        }
    }
}

pub(super) fn field(text: &str) -> String {
    text::clip(text, FIELD_CHARS).into_owned()
}

pub(super) fn short(text: &str) -> String {
    text::clip(text, BRIEF_CHARS).into_owned()
}
