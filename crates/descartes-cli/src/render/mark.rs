//! The sign and the word for where a doubt stands. Colour only ever repeats them.

use descartes_core::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Refuted,
    Confirmed,
    ForYou,
    Answered,
    Unknown,
}

impl Mark {
    pub(super) const ALL: [Self; 5] =
        [Self::Refuted, Self::Confirmed, Self::ForYou, Self::Answered, Self::Unknown];

    pub(super) fn of(status: Status) -> Self {
        match status {
            Status::Refuted => Self::Refuted,
            Status::Confirmed => Self::Confirmed,
            Status::NeedsHuman => Self::ForYou,
            Status::Answered => Self::Answered,
            _ => Self::Unknown,
        }
    }

    pub(super) fn sign(self) -> &'static str {
        match self {
            Self::Refuted => "✗",
            Self::Confirmed => "✓",
            Self::ForYou => "⚑",
            Self::Answered => "●",
            Self::Unknown => "?",
        }
    }

    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Refuted => "refuted",
            Self::Confirmed => "confirmed",
            Self::ForYou => "for you",
            Self::Answered => "answered",
            Self::Unknown => "unknown",
        }
    }

    /// Its name in the page's style sheet.
    pub(super) fn class(self) -> &'static str {
        match self {
            Self::ForYou => "for-you",
            other => other.word(),
        }
    }
}
