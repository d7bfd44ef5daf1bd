//! Real plans, each with the tree that it was written for.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use descartes_core::evidence::{Evidence, PlanFilter, Reference};
use descartes_repo::{Repository, Sources, UserPaths, read_text};
use serde::Deserialize;
use tempfile::TempDir;

use crate::process::git;

#[derive(clap::Args)]
pub(super) struct Plans {
    /// The plans: a JSON object a line, with `repo`, `path`, `base_commit`, `plan_commit` and optionally
    /// `known_wrong`. For `audit` and `related`, the plan's commit also holds its build
    pub(super) plans: PathBuf,
    /// A folder with a git repository for each `owner/name`, called `name`
    pub(super) repositories: PathBuf,
}

#[derive(Deserialize)]
pub(super) struct Case {
    pub(super) repo: String,
    pub(super) path: String,
    pub(super) plan_commit: String,
    pub(super) base_commit: String,
    #[serde(default)]
    pub(super) known_wrong: Vec<Known>,
}

/// An error that a plan is known to have.
#[derive(Deserialize)]
pub(super) struct Known {
    /// A name, or a few words around one.
    #[serde(rename = "ref")]
    name: String,
}

impl Known {
    pub(super) fn is(&self, finding: &Reference) -> bool {
        let written = finding.reference.trim_end_matches("()");
        self.name.split(' ').any(|name| written == name || written.ends_with(&format!("::{name}")))
    }
}

pub(super) struct Checkout {
    pub(super) plan: String,
    pub(super) sources: Sources,
    folder: TempDir,
}

impl Checkout {
    /// A clone that borrows the repository's objects, with the base commit as its head.
    pub(super) fn of(case: &Case, repositories: &Path) -> Result<Self> {
        let repository = repositories.join(case.repo.rsplit('/').next().unwrap_or(&case.repo));
        let folder = TempDir::new()?;
        let root = folder.path();
        let (source, file) =
            (path::absolute(&repository)?, format!("{}:{}", case.plan_commit, case.path));
        let plan = git(
            root,
            &["clone", "-q", "--shared", "--no-checkout", &source.to_string_lossy(), "."],
        )
        .and_then(|_| git(root, &["switch", "--quiet", "--detach", "--", &case.base_commit]))
        .and_then(|_| git(root, &["show", "--end-of-options", &file]))
        .with_context(|| format!("is {} a full clone of {}?", source.display(), case.repo))?;
        let sources = Sources::new(Some(Repository::open_with(root, UserPaths::default())?));
        Ok(Self { plan, sources: sources.without_file(&root.join(&case.path)), folder })
    }

    /// Each file's path, and its text if it has one.
    pub(super) fn files(&self) -> Result<Vec<(String, String)>> {
        let root = self.folder.path();
        let with_text = |path: &str| {
            (path.to_owned(), read_text(&root.join(path), 4 << 20).unwrap_or_default())
        };
        Ok(git(root, &["ls-files", "-z"])?.split_terminator('\0').map(with_text).collect())
    }

    pub(super) fn root(&self) -> &Path {
        self.folder.path()
    }

    pub(super) fn git(&self, arguments: &[&str]) -> Result<String> {
        git(self.root(), arguments)
    }

    /// The files that the plan's commit changed in these ways: `A` for added, `M` for modified.
    pub(super) fn changed_by(&self, case: &Case, ways: &str) -> Result<Vec<String>> {
        let (filter, commits) =
            (format!("--diff-filter={ways}"), [&*case.base_commit, &case.plan_commit]);
        let paths = self.git(
            &[&["diff", "-z", "--name-only", &filter, "--end-of-options"][..], &commits].concat(),
        )?;
        Ok(paths.split_terminator('\0').map(str::to_owned).collect())
    }

    pub(super) fn check(&self, plan: &str) -> Result<Vec<Reference>> {
        Ok(self.sources.check(plan, &PlanFilter::new(plan))?)
    }
}

pub(super) fn is_source(path: &str) -> bool {
    const SOURCES: [&str; 7] = [".go", ".java", ".js", ".py", ".rs", ".sh", ".ts"];
    SOURCES.iter().any(|extension| path.ends_with(extension)) && !path.starts_with("vendor/")
}
