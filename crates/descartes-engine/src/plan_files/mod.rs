//! A plan on disk: finding and reading its files, and making its edits.

mod find;
mod folder;
mod read;
pub(crate) mod redo;
mod save;

use std::path::{Path, PathBuf};

use descartes_core::{AppliedEdit, Brief, Inquiry, without_marked_block};
use serde::{Deserialize, Serialize};

pub(crate) use self::folder::parts_in;
pub(crate) use self::read::{GivenPlan, ReadPlan, Reader};
pub(crate) use self::save::Staged;
use crate::Error;

/// Where a plan was read from, as canonical paths. It is part of the store's format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PlanPaths {
    /// The file of a plan in one file.
    #[serde(rename = "plan_file")]
    pub(crate) single: Option<PathBuf>,
    /// The files of a plan in several, in the order of their boundaries in its text.
    #[serde(rename = "plan_files", default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) joined: Vec<PathBuf>,
    /// The folders that were taken whole.
    #[serde(rename = "plan_folders", default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) folders: Vec<PathBuf>,
}

impl PlanPaths {
    pub(crate) fn files(&self) -> &[PathBuf] {
        if self.is_joined() { &self.joined } else { self.single.as_slice() }
    }

    pub(crate) fn is_joined(&self) -> bool {
        !self.joined.is_empty()
    }
}

/// A path as the layouts read it.
pub(crate) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Makes an edit again, to the plan as it stood then.
pub(crate) fn apply(AppliedEdit { find, replace, .. }: &AppliedEdit, plan: &mut String) {
    redo::make(plan, find, replace, None);
}

/// What a run would check of `plan`, which leaves out the block that Descartes itself appends. It
/// refuses the plans that a run would.
pub(crate) fn checked_text(plan: &str) -> Result<String, Error> {
    Inquiry::new(Brief::plan(plan))?;
    Ok(without_marked_block(plan))
}
