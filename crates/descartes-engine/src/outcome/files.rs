//! A run's corrections, file by file.

use std::path::PathBuf;

use descartes_core::{DoubtId, without_marked_block};
use descartes_plan::files;
use serde::Serialize;

use super::Outcome;
use crate::{Error, plan_files};

/// One file of a plan in several.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanFile {
    /// What results call it: its path from the root.
    pub name: String,
    /// The canonical path that it was read from.
    pub path: PathBuf,
    /// Its corrected text, with secrets masked. The last file has the plan's marked block.
    pub text: String,
}

/// A change that was made to one file of a plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FileEdit {
    /// The file's [name](PlanFile::name).
    pub file: String,
    /// Where it starts in the corrected file, from 1.
    pub line: usize,
    /// The text that was replaced, which occurred once in the file; empty if `replace` was appended.
    pub find: String,
    /// The text that took its place.
    pub replace: String,
    /// The doubts that called for it.
    pub because: Vec<DoubtId>,
}

impl Outcome {
    /// The files of a plan in several, in order. Any other plan has none.
    pub fn plan_files(&self) -> Vec<PlanFile> {
        let file = |(file, path): (files::File<'_>, &PathBuf)| PlanFile {
            name: file.name.to_owned(),
            path: path.clone(),
            text: file.text.to_owned(),
        };
        self.files().into_iter().zip(&self.run.plan_paths.joined).map(file).collect()
    }

    /// The file that has this name, or the only one whose name ends with it.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is no such file.
    pub fn plan_file(&self, name: &str) -> Result<PlanFile, Error> {
        let (files, name) = (self.plan_files(), name.trim().trim_start_matches("./"));
        let exact = files.iter().find(|file| file.name == name || file.path == *name);
        let ending = format!("/{name}");
        let alike: Vec<_> = files.iter().filter(|file| file.name.ends_with(&ending)).collect();
        if let (Some(file), _) | (None, &[file]) = (exact, &alike[..]) {
            return Ok(file.clone());
        }
        let names: Vec<_> = files.iter().map(|file| file.name.as_str()).collect();
        let problem = match &names[..] {
            [] => "this run's plan is not in several files: ask for the plan itself".to_owned(),
            names => format!("does not name one file of the plan: use {}", names.join(", ")),
        };
        Err(Error::invalid("file", problem))
    }

    /// The report's edits, in order, each as an edit of its own file. Empty unless the plan is in
    /// several files.
    pub fn file_edits(&self) -> Vec<FileEdit> {
        let mut placed: Vec<FileEdit> = Vec::new();
        if !self.run.plan_paths.is_joined() {
            return placed;
        }
        let breaks = |text: &str| text.matches('\n').count();
        let mut plan = without_marked_block(self.original_plan());
        for edit in &self.report().edits {
            let (start, find, replace) = match files::narrow(&plan, &edit.find, &edit.replace) {
                Some(own) => (own.start, own.find, own.replace),
                None => (plan.len(), &*edit.find, &*edit.replace),
            };
            let place = files::locate(&files::split(&plan), breaks(&plan[..start]) + 1);
            let (file, line) = place.unwrap_or_default();
            for below in placed.iter_mut().filter(|it| it.file == file && it.line > line) {
                below.line = (below.line + breaks(replace)).saturating_sub(breaks(find)).max(line);
            }
            let (file, find, replace) = (file.to_owned(), find.to_owned(), replace.to_owned());
            placed.push(FileEdit { file, line, find, replace, because: edit.because.clone() });
            plan_files::apply(edit, &mut plan);
        }
        placed
    }

    /// The files in the report's plan. Boundaries in a text that the caller passed are only comments.
    pub(crate) fn files(&self) -> Vec<files::File<'_>> {
        if self.run.plan_paths.is_joined() { files::split(&self.report().plan) } else { Vec::new() }
    }
}
