//! What a model says, decoded. Nothing here is trusted until the verifier has seen it.

mod ask;
mod json;
mod merge;

use serde::{Deserialize, Serialize};

pub(crate) use ask::{Ask, Wanted};
pub(crate) use json::decode;

use crate::{DoubtId, Impact, ItemId, Kind, Operator, Status};

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct DraftReply {
    pub(crate) plan: Filled,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct RaiseReply {
    /// Required, except in a reply that only asks, or completes an account.
    pub(crate) doubts: Option<Vec<Doubt>>,
    /// A reader that leaves this out may not know of accounts at all.
    pub(crate) account: Option<Vec<AccountEntry>>,
    pub(crate) notes: Vec<Remark>,
    pub(crate) dropped: Vec<Dropped>,
    pub(crate) edits: Vec<Edit>,
    pub(crate) exists: Vec<Definition>,
    pub(crate) need: Vec<Ask>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct PruneReply {
    pub(crate) drop: Vec<Discard>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct JudgeReply {
    /// Required, except in a reply that only asks.
    pub(crate) answers: Option<Vec<Answer>>,
    pub(crate) edits: Vec<Edit>,
    pub(crate) need: Vec<Ask>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct ReviseReply {
    /// Required, unless the reply has `already` or `exists`.
    pub(crate) edits: Option<Vec<Edit>>,
    pub(crate) already: Vec<Already>,
    pub(crate) exists: Vec<Definition>,
}

/// Where the missing name of this doubt is defined.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Definition {
    pub(crate) id: DoubtId,
    #[serde(default)]
    pub(crate) citations: Vec<Citation>,
}

/// The plan, as quoted, needs no edit for this doubt.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Already {
    pub(crate) id: DoubtId,
    pub(crate) quote: String,
}

/// Why a part is sound, or a related file unaffected.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct AccountEntry {
    #[serde(alias = "part")]
    pub(crate) id: ItemId,
    #[serde(default)]
    pub(crate) why: String,
    #[serde(default)]
    pub(crate) citations: Vec<Citation>,
}

/// A note, before its citations are verified.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Remark {
    pub(crate) note: String,
    pub(crate) about: Option<String>,
    #[serde(default)]
    pub(crate) citations: Vec<Citation>,
}

/// Text that is not blank.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Filled(pub(crate) String);

impl TryFrom<String> for Filled {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim().is_empty() { Err("must not be empty") } else { Ok(Self(text)) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Doubt {
    pub(crate) operator: Operator,
    pub(crate) kind: Kind,
    pub(crate) doubt: Filled,
    pub(crate) claim: Filled,
    pub(crate) about: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) part: Option<ItemId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) breaks: Option<String>,
    pub(crate) impact: Option<Impact>,
    pub(crate) why: Option<String>,
    #[serde(default)]
    pub(crate) search: Vec<String>,
    #[serde(default)]
    pub(crate) options: Vec<String>,
    pub(crate) recommend: Option<String>,
    pub(crate) answer: Option<Answer>,
    pub(crate) key: Option<String>,
    /// These belong inside `answer`, but must not vanish when a model puts them here.
    #[serde(default)]
    pub(crate) follow_ups: Vec<Doubt>,
}

impl Doubt {
    pub(crate) fn new(operator: Operator, kind: Kind, doubt: &str, claim: &str) -> Self {
        Self {
            operator,
            kind,
            doubt: Filled(doubt.to_owned()),
            claim: Filled(claim.to_owned()),
            about: None,
            part: None,
            breaks: None,
            impact: None,
            why: None,
            search: Vec::new(),
            options: Vec::new(),
            recommend: None,
            answer: None,
            key: None,
            follow_ups: Vec::new(),
        }
    }

    /// Whether it arrives with this verdict.
    pub(crate) fn says(&self, opinion: Opinion) -> bool {
        self.answer.as_ref().is_some_and(|answer| answer.status == opinion)
    }
}

/// A doubt that an agent considered and dropped by itself.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Dropped {
    pub(crate) doubt: String,
    #[serde(default)]
    pub(crate) why: String,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Discard {
    pub(crate) id: DoubtId,
    #[serde(default)]
    pub(crate) why: String,
    pub(crate) duplicate_of: Option<DoubtId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Answer {
    /// Required in a judge reply; an answer inside its doubt has none.
    pub(crate) id: Option<DoubtId>,
    pub(crate) status: Opinion,
    #[serde(default)]
    pub(crate) resolution: String,
    #[serde(default)]
    pub(crate) citations: Vec<Citation>,
    #[serde(default)]
    pub(crate) search: Vec<String>,
    #[serde(default)]
    pub(crate) follow_ups: Vec<Doubt>,
}

/// The statuses that a model may propose. ANSWERED is the user's alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Opinion {
    Confirmed,
    Refuted,
    Unknown,
    NeedsHuman,
}

impl Opinion {
    pub(crate) fn is_verdict(self) -> bool {
        matches!(self, Self::Confirmed | Self::Refuted)
    }

    pub(crate) fn status(self) -> Status {
        match self {
            Self::Confirmed => Status::Confirmed,
            Self::Refuted => Status::Refuted,
            Self::Unknown => Status::Unknown,
            Self::NeedsHuman => Status::NeedsHuman,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, try_from = "CitationFields")]
pub(crate) enum Citation {
    Quote {
        source: String,
        quote: String,
        line: Option<usize>,
    },
    Count {
        search: String,
        #[serde(rename = "in")]
        within: Option<String>,
        count: usize,
    },
}

/// Both shapes at once, so that an error can name the field that is missing.
#[derive(Deserialize)]
struct CitationFields {
    source: Option<String>,
    quote: Option<String>,
    line: Option<usize>,
    search: Option<String>,
    #[serde(rename = "in")]
    within: Option<String>,
    count: Option<usize>,
}

impl TryFrom<CitationFields> for Citation {
    type Error = &'static str;

    fn try_from(fields: CitationFields) -> Result<Self, Self::Error> {
        let CitationFields { source, quote, line, search, within, count } = fields;
        match (source, quote, search, count) {
            (Some(source), Some(quote), ..) => Ok(Self::Quote { source, quote, line }),
            (.., Some(search), Some(count)) => Ok(Self::Count { search, within, count }),
            (.., Some(_), None) => Err("missing field `count`"),
            (None, Some(_), ..) => Err("missing field `source`"),
            // A bare URL or path is well formed. The verifier says why it proves nothing.
            (Some(source), None, ..) => Ok(Self::Quote { source, quote: String::new(), line }),
            _ => Err("a citation is {source, quote} or {search, count}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edit {
    pub(crate) find: String,
    pub(crate) replace: String,
    /// Every occurrence of `find` is replaced.
    #[serde(default)]
    pub(crate) all: bool,
    /// Ids, as text, and keys.
    pub(crate) because: Vec<String>,
}

/// A correction whose reason no receipt bears out. It is applied if the user chooses `option`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Unverified {
    pub(crate) option: String,
    pub(crate) edits: Vec<Edit>,
}
