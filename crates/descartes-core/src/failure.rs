//! What can go wrong with a request.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::RequestId;

/// Why a request failed, in words for the user: the cause and, where one is known, the remedy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(transparent)]
#[error("{0}")]
pub struct Failure(String);

impl Failure {
    /// A failure with this cause.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

/// Why a reply was refused. The run is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplyError {
    /// No request has this id.
    #[error("`task`: this run has no task {0}; use the id of a pending task")]
    Unknown(RequestId),
    /// The request has its reply already.
    #[error("`task`: task {0} was already answered; reply only to pending tasks")]
    Stale(RequestId),
    /// The reply belongs to another kind of request.
    #[error("`task`: request {0} takes another kind of reply")]
    WrongKind(RequestId),
    /// The reply does not have the shape that its task asks for.
    #[error("`{field}`: {problem}")]
    Malformed {
        /// The path of the field, such as `reply.doubts[2].claim`.
        field: String,
        /// What is wrong with it.
        problem: String,
    },
}

impl ReplyError {
    pub(crate) fn malformed(field: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::Malformed { field: field.into(), problem: problem.into() }
    }
}
