//! What a model says, decoded. Nothing here is trusted until the verifier has seen it.

mod json;

use serde::{Deserialize, Serialize};

pub(crate) use json::decode;

use crate::{DoubtId, Impact, Kind, Operator, Status};

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct DraftReply {
    pub(crate) plan: Filled,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct RaiseReply {
    pub(crate) doubts: Vec<Doubt>,
    #[serde(default)]
    pub(crate) dropped: Vec<Dropped>,
    #[serde(default)]
    pub(crate) edits: Vec<Edit>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct PruneReply {
    pub(crate) drop: Vec<Drop>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct JudgeReply {
    pub(crate) answers: Vec<Answer>,
    #[serde(default)]
    pub(crate) edits: Vec<Edit>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct ReviseReply {
    pub(crate) edits: Vec<Edit>,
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

/// A doubt that an agent considered and dropped by itself.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Dropped {
    pub(crate) doubt: String,
    #[serde(default)]
    pub(crate) why: String,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Drop {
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

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Edit {
    pub(crate) find: String,
    pub(crate) replace: String,
    /// Ids, as text, and keys.
    pub(crate) because: Vec<String>,
}
