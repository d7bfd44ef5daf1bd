//! Real plans, each with the tree that it was written for.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use descartes_core::evidence::{Evidence, PlanFilter, Reference};
use descartes_repo::{Repository, Sources, read_text};
use serde::Deserialize;
use tempfile::TempDir;

use crate::process;

#[derive(Deserialize)]
pub(super) struct Case {
    pub(super) repo: String,
    pub(super) path: String,
    plan_commit: String,
    base_commit: String,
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

impl Case {
    pub(super) fn read_all(file: &Path) -> Result<Vec<Self>> {
        let text =
            fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
        let cases = serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>();
        cases.with_context(|| format!("{} is not a list of plans", file.display()))
    }
}

pub(super) struct Checkout {
    pub(super) plan: String,
    pub(super) sources: Sources,
    /// Each file's path, and its text if it has one.
    pub(super) files: Vec<(String, String)>,
    _folder: TempDir,
}

impl Checkout {
    pub(super) fn of(case: &Case, repositories: &Path) -> Result<Self> {
        let repository = repositories.join(case.repo.rsplit('/').next().unwrap_or(&case.repo));
        let folder = TempDir::new()?;
        let root = folder.path().join("tree");
        // An index of our own leaves the repository as it is.
        let git = |arguments: &[&str]| {
            let mut command = Command::new("git");
            command.arg("-C").arg(&repository).env("GIT_INDEX_FILE", folder.path().join("index"));
            process::output(command.arg("--work-tree").arg(&root).args(arguments)).with_context(
                || format!("is {} a full clone of {}?", repository.display(), case.repo),
            )
        };
        fs::create_dir(&root)?;
        let plan =
            git(&["show", "--end-of-options", &format!("{}:{}", case.plan_commit, case.path)])?;
        git(&["read-tree", "--end-of-options", &case.base_commit])?;
        git(&["checkout-index", "--all"])?;
        let paths = git(&["ls-files", "-z"])?;
        let with_text = |path: &str| {
            (path.to_owned(), read_text(&root.join(path), 4 << 20).unwrap_or_default())
        };
        let files = paths.split_terminator('\0').map(with_text).collect();
        let sources = Sources::new(Some(Repository::open(&root)?));
        Ok(Self { plan, sources, files, _folder: folder })
    }

    pub(super) fn check(&self, plan: &str) -> Result<Vec<Reference>> {
        Ok(self.sources.check(plan, &PlanFilter::new(plan))?)
    }
}
