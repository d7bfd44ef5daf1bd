//! What Descartes remembers of a repository from run to run.
//!
//! The store only keeps memos and fetches them. A run verifies a memo's receipts before it uses it.

mod markdown;

use std::path::{Path, PathBuf};

use descartes_core::evidence::{Lookup, Query};
use descartes_core::{Failure, Memo, Reply};
use serde_json::{Value, json};

use crate::caller::FrontEnd;
use crate::driver::Services;
use crate::run::Run;
use crate::{Descartes, Error, RunId, places};

/// A finding that rests on a web page is forgotten after this many days, since no offline check can
/// tell whether the page has changed.
pub const WEB_FINDING_DAYS: u32 = 14;

const MOST_DECISIONS: u32 = 200;

/// All that is remembered of one repository.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Memory {
    /// The repository.
    pub root: PathBuf,
    /// The decisions and then the rest, each newest first.
    pub entries: Vec<Remembered>,
}

/// One finding, decision or unsettled claim. Its receipts held when it was learned, and are not verified here.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Remembered {
    /// Its number, for [`Forget::Entries`]. No number is used twice.
    pub id: u32,
    /// The claim, and what settled it. This is outside text.
    pub memo: Memo,
    /// The day on which it was learned, in UTC, as in `2026-01-31`.
    pub learned: String,
    /// The day on which it will be forgotten, if it rests on a web page.
    pub expires: Option<String>,
    /// The run that learned it, which may be gone.
    pub run_id: RunId,
}

/// What to forget of a repository.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forget {
    /// The findings and decisions with these numbers.
    Entries(Vec<u32>),
    /// Everything but the decisions.
    Findings,
    /// Everything, the decisions too.
    Everything,
}

impl Memory {
    /// What the user decided.
    pub fn decisions(&self) -> impl Iterator<Item = &Remembered> {
        self.entries.iter().filter(|entry| entry.memo.is_decision())
    }

    /// What the evidence settled.
    pub fn findings(&self) -> impl Iterator<Item = &Remembered> {
        self.entries.iter().filter(|it| !it.memo.is_decision() && !it.memo.status().is_open())
    }

    /// What was judged without result, and is not judged again until its evidence changes.
    pub fn unsettled(&self) -> impl Iterator<Item = &Remembered> {
        self.entries.iter().filter(|entry| entry.memo.status().is_open())
    }

    /// `{root, decisions, findings, unsettled}`, where each entry is
    /// `{id, doubt, claim, status, resolution, source, learned, expires, run_id}`.
    pub fn to_json(&self) -> Value {
        let entry = |Remembered { id, memo, learned, expires, run_id }: &Remembered| {
            json!({
                "id": id, "doubt": memo.doubt(), "claim": memo.claim(), "status": memo.status(),
                "resolution": memo.resolution(), "source": memo.source(),
                "learned": learned, "expires": expires, "run_id": run_id,
            })
        };
        json!({
            "root": self.root,
            "decisions": Vec::from_iter(self.decisions().map(entry)),
            "findings": Vec::from_iter(self.findings().map(entry)),
            "unsettled": Vec::from_iter(self.unsettled().map(entry)),
        })
    }
}

impl Descartes {
    /// What is remembered of a repository. A `root` of `None` is `DESCARTES_ROOT`.
    ///
    /// # Errors
    /// No repository, or a store that cannot be used.
    pub async fn memory(&self, root: Option<&Path>) -> Result<Memory, Error> {
        let root = root.map(Path::to_path_buf);
        self.services
            .blocking(move |services| {
                let root = repository(services, root.as_deref())?;
                Ok(Memory { entries: services.store.remembered(&root)?, root })
            })
            .await
    }

    /// Forgets some of it, and returns how many entries went. Runs that used them do not change.
    ///
    /// # Errors
    /// As for [`memory`](Self::memory). If any number is unknown, nothing is forgotten.
    pub async fn forget(&self, root: Option<&Path>, what: Forget) -> Result<usize, Error> {
        let root = root.map(Path::to_path_buf);
        self.services
            .blocking(move |services| {
                let root = repository(services, root.as_deref())?;
                services.store.forget(&root, &what)?.map_err(|id| {
                    let problem = format!(
                        "this repository's memory has no entry {id}, so nothing was forgotten: \
                         `descartes memory` lists the entries"
                    );
                    Error::invalid("id", problem)
                })
            })
            .await
    }
}

fn repository(services: &Services, root: Option<&Path>) -> Result<PathBuf, Error> {
    places::run_root(&services.settings, root, FrontEnd::CommandLine)?.ok_or_else(|| {
        let problem = "memory is kept by repository: name one with --root or DESCARTES_ROOT";
        Error::invalid("root", problem)
    })
}

/// The reply to a lookup that is for memory; `None` if it is for the evidence. It blocks.
pub(crate) fn answer(services: &Services, run: &Run, lookup: &Lookup) -> Option<Reply> {
    let (store, root) = (&services.store, run.setup().root.as_deref());
    let recalled = match lookup.query() {
        Query::Recall(keys) => root.map(|root| store.recall(root, keys)),
        Query::Decisions => root.map(|root| store.decisions(root, MOST_DECISIONS)),
        _ => return None,
    };
    Some(match recalled.transpose() {
        Ok(memos) => Reply::Recalled(memos.unwrap_or_default()),
        Err(cause) => Reply::Failed(Failure::new(cause)),
    })
}
