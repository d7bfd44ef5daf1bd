//! A finished run as a file, to be committed beside its plan. It is outside input once it is read.

mod local_paths;
mod read;
mod write;

use std::fmt;
use std::path::PathBuf;

use descartes_core::evidence::Origin;
use descartes_core::{Memo, Receipt, Report};
use serde_json::Value;

use crate::RunId;
use crate::types::fingerprint::Fingerprint;

/// The format that this release writes. Every earlier one stays readable.
const FORMAT: u64 = 1;
const CHECKSUM: &str = "checksum";

/// The most that a record's file may hold.
pub const RECORD_BYTES: usize = 16 << 20;

/// A finished run, with its plan, commit, receipts, coverage and decisions. It prints as JSON, and
/// parses from it. Nothing in it counts until it is [opened](crate::Descartes::open_record) in a
/// repository.
#[derive(Clone, Debug)]
pub struct Record {
    json: Value,
    pub(crate) run_id: RunId,
    pub(crate) report: Report,
    /// The plan before its edits.
    pub(crate) original: String,
    /// Paths from the root, none of which leaves it. Empty if the plan was kept elsewhere.
    pub(crate) plan_files: Vec<PathBuf>,
    /// Likewise, the folders that were taken whole.
    pub(crate) plan_folders: Vec<PathBuf>,
    /// The commit that the repository's history starts with.
    pub(crate) first_commit: Option<String>,
    pub(crate) decisions: Vec<Memo>,
    /// It no longer has the checksum that it was written with.
    pub(crate) is_edited: bool,
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:#}", self.json)
    }
}

/// Shows an edit or a bad merge, whatever a formatter has done. Anyone can compute it, so it is no
/// signature.
fn checksum(record: &Value) -> String {
    let mut content = record.clone();
    content.as_object_mut().map(|fields| fields.remove(CHECKSUM));
    content.sort_all_objects();
    format!("{:016x}", Fingerprint::of(&content.to_string()).0)
}

fn origin_of(source: &str) -> Origin {
    if source == "plan" { Origin::Plan } else { Origin::of(source) }
}

/// Whether a receipt rests on files alone. A record leaves out the `context`, whose hits come first.
pub(crate) fn is_verifiable_in_record(receipt: &Receipt) -> bool {
    let is_context = |source: &str| Origin::of(source) == Origin::Context;
    match receipt {
        Receipt::Quote(it) => !matches!(it.origin, Origin::Web | Origin::Plan | Origin::Context),
        Receipt::Search(it) => {
            !it.within.iter().chain(it.hits.iter().map(|hit| &hit.source)).any(|it| is_context(it))
        }
        _ => true,
    }
}
