//! Failures that the calling model can read and mend.

use std::fmt::Display;

use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock};

/// An error may quote its input, which can run to megabytes.
const LONGEST_BYTES: usize = 4000;

/// Why a tool did nothing: the cause and the remedy. It travels as an `isError` result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Refusal(pub(crate) String);

impl Refusal {
    pub(crate) fn of_bug() -> Self {
        Self("Descartes hit a bug, which its log describes: report it".into())
    }

    pub(crate) fn of_field(field: impl Display, problem: impl Display) -> Self {
        Self(format!("`{field}`: {problem}"))
    }
}

impl From<descartes_engine::Error> for Refusal {
    fn from(error: descartes_engine::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<Refusal> for CallToolResponse {
    fn from(Refusal(mut text): Refusal) -> Self {
        if text.len() > LONGEST_BYTES {
            // The middle goes, since the field comes first and the remedy last.
            let start = text.floor_char_boundary(LONGEST_BYTES / 2);
            let end = text.ceil_char_boundary(text.len() - LONGEST_BYTES / 2);
            text.replace_range(start..end, "…");
        }
        CallToolResult::error(vec![ContentBlock::text(text)]).into()
    }
}
