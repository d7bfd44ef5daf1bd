//! `check`: what a plan names, against what exists. It needs no model.

use std::path::PathBuf;

use descartes_core::evidence::{PlanFilter, Presence, Reference, RelatedFile, Tally};
use descartes_plan::files;
use descartes_repo::{Examined, Sources};

use crate::plan_files::{GivenPlan, ReadPlan, Reader, checked_text};
use crate::services::Services;
use crate::types::caller::Reach;
use crate::workspace::Workspace;
use crate::{Caller, Descartes, Error};

const RELATED_NOTE: &str = "Related files are a lead for the reader. The list is never complete, \
    and an empty one does not show that nothing else is affected.";

/// What to check. Start from a constructor, and set `root` if need be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckRequest {
    plan: GivenPlan,
    /// The repository, in place of `DESCARTES_ROOT`.
    pub root: Option<PathBuf>,
}

impl CheckRequest {
    /// The text of a plan.
    pub fn plan(text: impl Into<String>) -> Self {
        Self { plan: GivenPlan::Text(text.into()), root: None }
    }

    /// The plan in a file or a folder.
    pub fn plan_file(path: impl Into<PathBuf>) -> Self {
        Self::plan_files([path])
    }

    /// One plan in several files or folders.
    pub fn plan_files(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { plan: GivenPlan::Files(paths.into_iter().map(Into::into).collect()), root: None }
    }
}

/// What [`Descartes::check`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckResult {
    /// Worst first (missing, unsure, planned, found), and then in the plan's order.
    pub findings: Vec<Reference>,
    /// Files that the plan never mentions and probably has to change, best first. They never block.
    pub related: Vec<RelatedFile>,
    /// How many weaker candidates were cut from `related`.
    pub related_left_out: usize,
    /// How far to trust `related`, and then what could not be consulted for it.
    pub related_note: String,
    /// What could not be consulted, alone.
    pub related_gaps: Vec<String>,
    /// The plan that the findings' lines refer to, with secrets masked. Several files are joined,
    /// each after a `<!-- descartes:file NAME -->` line, and a finding has the line in its `file`.
    pub plan: String,
    /// The canonical path of the plan's file, if it has just one.
    pub plan_file: Option<PathBuf>,
    /// The canonical paths of all the plan's files, in order.
    pub plan_files: Vec<PathBuf>,
    /// The repository that it was checked against.
    pub root: PathBuf,
    /// The places searched, in words.
    pub searched: Vec<String>,
    /// What may hold the project's code and was not read, in words. It is among the `warnings` too.
    pub gaps: Option<String>,
    /// What could not be searched, and settings that were not used.
    pub warnings: Vec<String>,
}

impl CheckResult {
    /// How many findings have this status. Only [`Presence::Missing`] blocks a plan.
    pub fn count(&self, status: Presence) -> usize {
        self.findings.iter().filter(|finding| finding.status == status).count()
    }
}

impl Descartes {
    /// Looks up the paths and names that a plan mentions, and the files that it may have overlooked.
    /// An MCP caller's paths are confined as for [`doubt`](Self::doubt).
    ///
    /// # Errors
    /// A plan that is empty, too large or out of reach, or no repository to check it against.
    pub async fn check(
        &self,
        request: CheckRequest,
        caller: &Caller,
    ) -> Result<CheckResult, Error> {
        let reach = caller.reach.clone();
        let checked = self.blocking(move |services| {
            let workspace =
                Workspace::required(&services.settings, request.root.as_deref(), &reach)?;
            check(services, request.plan, workspace, &reach, true)
        });
        checked.await
    }
}

/// The gate has no use for related files, and cannot wait for them.
pub(super) fn check(
    services: &Services,
    plan: GivenPlan,
    Workspace { root, added }: Workspace,
    reach: &Reach,
    with_related: bool,
) -> Result<CheckResult, Error> {
    let Services { settings, mask, .. } = services;
    let ReadPlan { text: mut plan, paths, warnings } =
        Reader { settings, mask, root: Some(&root), reach }.take(plan)?;

    let sources = services.sources(Some(&root), &added, String::new(), paths.files())?;
    let unchecked = |cause: &dyn std::fmt::Display| {
        Error::invalid("root", format!("{} could not be checked: {cause}", root.display()))
    };
    let text = checked_text(&plan)?;
    let examine = if with_related { Sources::examine } else { Sources::examine_references };
    let examined = examine(&sources, &text, &PlanFilter::new(&text));
    let Examined { references, related, files, .. } =
        examined.map_err(|cause| unchecked(&cause))?;
    if files.searched == 0 && files.unread > 0 {
        return Err(unchecked(&"it cannot be read, so check its permissions"));
    }
    let masked = mask.keys_within((references, related));
    let (mut findings, related) = masked.map_err(|cause| unchecked(&cause))?;
    findings.sort_by_key(|finding| (mildness(finding.status), finding.line));
    if paths.is_joined() {
        // The check did not see the marked blocks, and one may end any file.
        plan = text;
        place_in_files(&mut findings, &plan);
    }

    Ok(CheckResult {
        findings,
        related_note: match &related.gaps[..] {
            [] => RELATED_NOTE.into(),
            gaps => format!("{RELATED_NOTE} Gaps: {}", gaps.join("; ")),
        },
        related_gaps: related.gaps,
        related: related.files,
        related_left_out: related.left_out,
        plan,
        plan_files: paths.files().to_vec(),
        plan_file: paths.single,
        root,
        searched: std::iter::once(scope(&files))
            .chain(added.iter().map(|folder| format!("the added folder {}", folder.display())))
            .collect(),
        gaps: files.gaps(),
        warnings: settings.warnings.iter().cloned().chain(warnings).chain(gap(&files)).collect(),
    })
}

fn place_in_files(findings: &mut [Reference], plan: &str) {
    let files = files::split(plan);
    for finding in findings {
        if let Some((file, line)) = files::locate(&files, finding.line) {
            (finding.file, finding.line) = (Some(file.to_owned()), line);
        }
    }
}

fn mildness(status: Presence) -> u8 {
    match status {
        Presence::Missing => 0,
        Presence::Planned => 2,
        Presence::Found => 3,
        _ => 1,
    }
}

fn scope(files: &Tally) -> String {
    let count =
        format!("{} {}", files.searched, if files.searched == 1 { "file" } else { "files" });
    match files.excluded {
        0 => format!("the repository ({count})"),
        more => format!("the repository ({count}; {more} left out as no evidence)"),
    }
}

fn gap(files: &Tally) -> Option<String> {
    match (files.searched, files.gaps()) {
        (0, None) => Some("the repository holds no files: if it should, check the root".into()),
        (_, gaps) => gaps.map(|gaps| format!("could not be searched: {gaps}")),
    }
}
