//! Holds the work tree's change against a plan. It shows what was touched, not that it works.

mod changed;
mod changes;
mod names;
mod orders;
mod paths;
mod receipts;
mod tasks;
mod today;
mod traces;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use descartes_core::Receipt;
use descartes_plan::references::{Name, Plan};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use self::changed::Changed;
use self::changes::Changes;
use self::orders::Due;
use self::today::Today;
use crate::files::Tree;
use crate::git::{Base, NoAnswer};
use crate::layout::Layout;
use crate::related::{Mentions, is_noise};
use crate::spelling::{file_name, is_prose, is_source, is_test};
use crate::{Sources, mask_secrets};

/// What [`Sources::audit`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audited {
    /// The commit that the work tree was compared with.
    pub base: String,
    /// How many files differ, less plans, records and secret files.
    pub changed_files: usize,
    /// Worst first, and then in the plan's order.
    pub findings: Vec<AuditFinding>,
    /// One for each of the receipts that were passed, in order.
    pub causes: Vec<LapseCause>,
}

/// One thing that the plan orders, or that the build did unasked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AuditFinding {
    /// The path, the name or the task, as the plan has it; or the unplanned file.
    pub reference: String,
    /// For a plan in several files, the file that `line` is in. The driver fills this in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The plan's line, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Whether it was done.
    pub status: AuditStatus,
    /// What shows that.
    pub why: String,
}

/// Whether something was done. The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AuditStatus {
    /// The plan orders it, and the change lacks it.
    NotBuilt,
    /// A source file has changed that the plan never mentions.
    Unplanned,
    /// The change does not show either way.
    Unsure,
    /// The change touches it as the plan says.
    Built,
}

/// Why a receipt no longer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LapseCause {
    /// The build changed it, as the plan meant.
    Planned,
    /// The build changed it, and the plan does not call for that.
    Unplanned,
    /// It changed before the base, or outside the repository.
    Outside,
}

/// Why there is no audit.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AuditError {
    /// The base names no commit.
    #[error(
        "{0:?} is no commit of this repository: name the branch or commit that the work began from. \
         A shallow clone may have to fetch it first"
    )]
    UnknownBase(String),
    /// Git could not say what has changed.
    #[error("an audit needs git's history, and {0}")]
    NoHistory(String),
}

impl From<NoAnswer> for AuditError {
    fn from(cause: NoAnswer) -> Self {
        Self::NoHistory(cause.to_string())
    }
}

impl Sources {
    /// Holds what has changed since the work tree parted from `base` against `plan`, and says why
    /// each of the `lapsed` receipts no longer holds.
    ///
    /// # Errors
    /// If `base` is no commit, or git cannot say what has changed.
    pub fn audit(
        &self,
        plan: &str,
        base: &str,
        lapsed: &[&Receipt],
    ) -> Result<Audited, AuditError> {
        let (tree, text) = (self.tree().ok_or(NoAnswer::NoRepository)?, plan);
        let ((plan, listing), found) = rayon::join(
            || rayon::join(|| Plan::read(text, tree.root.to_str()), || tree.list()),
            || Base::find(tree.root, base),
        );
        let base = found?.ok_or_else(|| AuditError::UnknownBase(mask_secrets(base).into()))?;
        let (changes, layout) = rayon::join(
            || Changes::since(&base, tree, &listing),
            || Layout::new(Some(tree), &listing),
        );
        let (changes, dues) = (changes?, orders::of(&plan, text));
        let mut code_first = Vec::from_iter(&changes.files);
        code_first.sort_by_key(|file| (is_prose(file.path()), is_test(file.path())));
        let auditor = Auditor {
            tree,
            plan: &plan,
            layout: &layout,
            changes: &changes,
            dues: &dues,
            code_first,
            planned_words: dues.iter().flat_map(|due| traces::spellings(&due.name)).collect(),
            today: OnceLock::new(),
        };
        let (findings, planned) = auditor.findings(text);
        let causes = lapsed.iter().map(|receipt| auditor.cause(receipt, &planned)).collect();
        Ok(Audited { base: base.commit, changed_files: changes.files.len(), findings, causes })
    }
}

struct Auditor<'a> {
    tree: Tree<'a>,
    plan: &'a Plan,
    layout: &'a Layout<'a>,
    changes: &'a Changes,
    dues: &'a [Due<'a>],
    /// The changed files: code, then tests, then prose.
    code_first: Vec<&'a Changed>,
    /// Each spelling of each name that the plan creates, changes or removes.
    planned_words: FxHashSet<String>,
    today: OnceLock<Today<'a>>,
}

impl Auditor<'_> {
    /// The findings, and the files to which the plan orders a change.
    fn findings(&self, text: &str) -> (Vec<AuditFinding>, FxHashSet<String>) {
        let (mut findings, mut planned) = (Vec::new(), FxHashSet::default());
        let mut unbuilt_files = FxHashSet::default();
        for due in self.dues {
            let judged = match &due.name {
                Name::Path(path) => {
                    planned.extend(self.changed_under(path).map(|file| file.path().to_owned()));
                    // A plan may write one file's path in several ways.
                    let real = self.layout.only_file(path).unwrap_or(file_name(path));
                    let judged = self.judge_path(path, due.order.deed);
                    judged.filter(|it| {
                        it.status != AuditStatus::NotBuilt
                            || !due.order.is_firm
                            || unbuilt_files.insert(real)
                    })
                }
                _ => Some(self.judge_name(due)),
            };
            // What the plan only may have meant is worth a line only where the build bears it out.
            let is_telling = |it: &Judged| due.order.is_firm || it.status != AuditStatus::Unsure;
            if let Some(mut judged) = judged.filter(is_telling) {
                planned.extend(judged.file.take());
                findings.push(judged.unless(!due.order.is_firm).of(due.written, due.line));
            }
        }
        let unbuilt = findings.iter().filter(|it| it.status == AuditStatus::NotBuilt);
        findings.extend(self.judge_tasks(&BTreeSet::from_iter(unbuilt.filter_map(|it| it.line))));
        self.excuse_earlier_work(&mut findings);

        let mentions = Mentions::of(text);
        let is_unplanned = |file: &&Changed| {
            is_source(file.path())
                && !planned.contains(file.path())
                && !file.paths().any(|path| mentions.has_file(path))
                && !is_noise(file.path(), &file.after.text)
        };
        findings.par_extend(self.changes.files.par_iter().filter(is_unplanned).map(|file| {
            let why = format!("{}, and the plan never mentions it", file.fate());
            Judged::new(AuditStatus::Unplanned, why).of(file.path(), None)
        }));
        findings.sort_by_key(|finding| (finding.status, finding.line));
        (findings, planned)
    }
}

/// A finding, less what it is about.
struct Judged {
    status: AuditStatus,
    why: String,
    /// The file that defines what the plan names, which is planned for that.
    file: Option<String>,
}

impl Judged {
    fn new(status: AuditStatus, why: impl Into<String>) -> Self {
        Self { status, why: why.into(), file: None }
    }

    fn built(why: impl Into<String>) -> Self {
        Self::new(AuditStatus::Built, why)
    }

    fn not_built(why: impl Into<String>) -> Self {
        Self::new(AuditStatus::NotBuilt, why)
    }

    fn unsure(why: impl Into<String>) -> Self {
        Self::new(AuditStatus::Unsure, why)
    }

    fn by(self, file: &Changed) -> Self {
        Self { file: Some(file.path().to_owned()), ..self }
    }

    /// Only what the plan surely orders can be found not built.
    fn unless(self, is_optional: bool) -> Self {
        match self.status {
            AuditStatus::NotBuilt if is_optional => {
                Self::unsure(self.why + ", but the plan may not ask for it")
            }
            _ => self,
        }
    }

    fn of(self, reference: impl AsRef<str>, line: Option<usize>) -> AuditFinding {
        let reference = reference.as_ref();
        let why =
            self.why.strip_prefix(&format!("{reference} was")).map(|it| format!("it was{it}"));
        let [reference, why] =
            [reference, &why.unwrap_or(self.why)].map(|it| mask_secrets(it).into_owned());
        AuditFinding { reference, file: None, line, status: self.status, why }
    }
}
