//! What a model that has no tools sees of the code, and what it has asked to see.

use serde::Serialize;

use super::Excerpt;
use super::listed::short;
use crate::proposal::{Ask, Doubt};

/// The last fields of a task, since they grow from round to round. An agent's task has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Sight {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) code: Vec<Excerpt>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) asked: Vec<Served>,
    /// The claims of the doubts that came beside an ask.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    kept: Vec<String>,
    /// How many more times the model may ask.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rounds_left: Option<u8>,
}

/// An ask, with what came of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Served {
    #[serde(flatten)]
    pub(crate) ask: Ask,
    /// How many lines have the literal, or how many files the folder has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) count: Option<usize>,
    /// Each as `path:line: text`, or as a path.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) places: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) passages: Vec<Excerpt>,
    /// What is not shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cut: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) failed: Option<String>,
}

impl Sight {
    pub(crate) fn may_ask(&self) -> bool {
        self.rounds_left > Some(0)
    }

    pub(crate) fn keep(&mut self, doubts: &[Doubt]) {
        self.kept = doubts.iter().map(|doubt| short(&doubt.claim.0)).collect();
    }

    /// The bytes of the results so far.
    pub(crate) fn asked_bytes(&self) -> usize {
        self.asked.iter().map(Served::bytes).sum()
    }

    /// Halves the code and each result. Returns whether there was enough for that to help.
    pub(crate) fn halve(&mut self) -> bool {
        const FEWEST_BYTES: usize = 2000;
        let code_bytes: usize = self.code.iter().map(|it| it.text.len()).sum();
        let has_enough = code_bytes + self.asked_bytes() >= FEWEST_BYTES;
        Excerpt::fit_all(&mut self.code, code_bytes / 2);
        self.asked.iter_mut().for_each(|served| served.fit(served.bytes() / 2));
        has_enough
    }
}

impl Served {
    pub(crate) fn new(ask: Ask) -> Self {
        Self { ask, count: None, places: Vec::new(), passages: Vec::new(), cut: None, failed: None }
    }

    pub(crate) fn bytes(&self) -> usize {
        let places = self.places.iter().map(String::len);
        places.chain(self.passages.iter().map(|it| it.text.len())).sum()
    }

    /// Cuts it to `room` bytes, the passages first, and says what went.
    pub(crate) fn fit(&mut self, mut room: usize) {
        let before = self.bytes();
        let fits = |place: &&String| room.checked_sub(place.len()).map(|it| room = it).is_some();
        let fitting = self.places.iter().take_while(fits).count();
        self.places.truncate(fitting);
        Excerpt::fit_all(&mut self.passages, room);
        if let Some(count) = self.count.filter(|&count| count > fitting) {
            self.cut = Some(format!("Only {fitting} of {count} are listed: ask for less at once."));
        } else if self.bytes() < before {
            self.cut = Some("There was no room for more: read on from `end_line`.".into());
        }
    }
}
