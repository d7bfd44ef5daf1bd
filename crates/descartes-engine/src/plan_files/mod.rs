//! A plan on disk: finding and reading its files, and giving each back as it was corrected.

mod corrected;
mod folder;
mod read;
pub(crate) mod redo;
mod save;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(crate) use self::corrected::apply;
pub use self::corrected::{FileEdit, PlanFile};
pub(crate) use self::folder::parts_in;
pub(crate) use self::read::{GivenPlan, ReadPlan, Reader};
pub(crate) use self::save::Staged;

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
