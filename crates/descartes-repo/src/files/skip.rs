//! What is not read, and whether that leaves a gap in a search.

use descartes_core::evidence::Tally;

use crate::ReadError;

/// Why a file or folder is not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Skip {
    #[error("it is ignored by git, and ignored files are never evidence")]
    Ignored,
    #[error("it is a secret file, and those are never read")]
    Secret,
    #[error("it is a plan, and a plan is no evidence")]
    Plan,
    #[error("it is in a nested repository, which is another project")]
    Nested,
    #[error("it is in a nested repository whose files git could not list")]
    Unlisted,
    #[error("it is ignored by git, unless it is tracked, and git could not be asked")]
    MaybeTracked,
    #[error("it is not checked out")]
    Absent,
    #[error("it is in a repository that is ignored by git")]
    IgnoredRepository,
    /// A link to a folder or a program that is ignored, or outside the root.
    #[error("it is outside the root")]
    LinkedCode,
    #[error("it is in a folder of installed packages; cite it as `dep:PACKAGE/PATH`")]
    Installed,
    #[error("it is version-control data, not a file of the project")]
    VersionControl,
    #[error("it is outside the root")]
    Outside,
    /// A link inside the root. Its target is searched once, under its own name.
    #[error("it is a link to `{0}`")]
    Alias(String),
    #[error("it is a pipe, a device or a broken link")]
    Special,
    #[error("it could not be read")]
    Unreadable,
}

impl Skip {
    /// In a few words, why it is a gap. None, for what is never evidence.
    pub(crate) fn gap(&self) -> Option<&'static str> {
        Some(match self {
            Self::Unreadable => "unreadable",
            Self::Absent => "not checked out",
            Self::Unlisted => "a nested repository that git could not list",
            Self::MaybeTracked => "ignored, but git could not say what is tracked there",
            Self::IgnoredRepository => "an ignored repository, which is read only if it is added",
            Self::LinkedCode => "a link to what is ignored or outside the root",
            _ => return None,
        })
    }
}

/// A file or folder that is not read.
pub(crate) struct Skipped {
    /// From the root, with forward slashes; empty for the root itself.
    pub(crate) path: String,
    pub(crate) is_folder: bool,
    pub(crate) why: Skip,
}

impl Skipped {
    /// A path with folders says where it is, but a bare name may lie in any folder that was not read.
    pub(crate) fn may_hold(&self, path: &str) -> bool {
        self.is_folder && self.why.gap().is_some() && !path.trim_end_matches('/').contains('/')
    }

    /// Enters it in a search that covers it, once that has its count.
    ///
    /// What is surely the project's spoils any count. What only may be spoils a count of nothing.
    pub(crate) fn enter_in(&self, tally: &mut Tally) {
        let is_ours = matches!(self.why, Skip::Unreadable | Skip::Absent);
        if self.why.gap().is_some() && (is_ours || tally.count == 0) {
            tally.unread += 1;
        } else {
            tally.excluded += 1;
        }
        self.name_gap_in(tally);
    }

    pub(crate) fn name_gap_in(&self, tally: &mut Tally) {
        if let Some(why) = self.why.gap() {
            tally.name_gap(&self.path, why);
        }
    }
}

/// Enters a listed file in a search, by how reading it went.
pub(crate) fn enter_read<T>(path: &str, read: &Result<T, ReadError>, tally: &mut Tally) {
    match read {
        Ok(_) => tally.searched += 1,
        Err(ReadError::Binary) => tally.excluded += 1,
        Err(_) => enter_unread(path, tally),
    }
}

pub(crate) fn enter_unread(path: &str, tally: &mut Tally) {
    Skipped { path: path.to_owned(), is_folder: false, why: Skip::Unreadable }.enter_in(tally);
}
