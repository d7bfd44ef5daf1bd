//! `apply`: writes the corrected plan to its own files. No other call writes to the repository.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use descartes_core::{limits, without_marked_block};
use descartes_plan::files;
use descartes_repo::{ReadError, SavedText};

use crate::outcome::Call;
use crate::plan_files::redo::{self, Edit};
use crate::plan_files::{self, Staged};
use crate::run::View;
use crate::services::Services;
use crate::types::fingerprint::essence;
use crate::{Descartes, Error, Outcome, RunId, State};

/// A run's corrections, worked out for its files as they are now. Nothing is written until
/// [`write`](Self::write).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Corrections {
    /// The files that would change. Empty if the plan has all of its corrections.
    pub files: Vec<CorrectedFile>,
}

/// One of a plan's files, before and after.
#[derive(Clone)]
#[non_exhaustive]
pub struct CorrectedFile {
    /// Its canonical path.
    pub path: PathBuf,
    /// How many edits it gains. With none, only its marked block changes.
    pub edits: usize,
    /// Its text today, with secrets masked.
    pub before: String,
    /// Its new text, with secrets masked. The file keeps them.
    pub after: String,
    old_bytes: Vec<u8>,
    new_bytes: Vec<u8>,
}

/// Leaves out the bytes, which may hold secrets.
impl std::fmt::Debug for CorrectedFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CorrectedFile").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Descartes {
    /// Makes a finished run's edits to the text that its plan's files hold today, so that what the
    /// user has changed since stays.
    ///
    /// # Errors
    /// A run that is unknown, unfinished or had no file; an edit that no longer fits.
    pub async fn corrections(&self, run_id: &RunId) -> Result<Corrections, Error> {
        let id = run_id.clone();
        self.blocking(move |services| {
            let run = View::load(&services.store, &id)?;
            corrections(services, &Outcome::new(services, Call::Report, run)?)
        })
        .await
    }
}

impl Corrections {
    /// Replaces the files, with their encodings, line endings and permissions. It blocks.
    ///
    /// Each file is whole at every moment. If the process dies between two, the run's corrections
    /// are then those of the rest.
    ///
    /// # Errors
    /// A file that has changed meanwhile, or cannot be written.
    pub fn write(&self) -> Result<(), Error> {
        let stage = |file: &CorrectedFile| {
            Staged::beside(&file.path, &file.new_bytes)
                .map_err(|cause| refuse(&file.path, format!("cannot be written ({cause})")))
        };
        let staged: Vec<_> = self.files.iter().map(stage).collect::<Result<_, _>>()?;
        let is_as_read =
            |it: &CorrectedFile| fs::read(&it.path).is_ok_and(|now| now == it.old_bytes);
        if let Some(file) = self.files.iter().find(|it| !is_as_read(it)) {
            return Err(refuse(&file.path, "was saved just now: apply the run again"));
        }
        staged.into_iter().zip(&self.files).try_for_each(|(staged, file)| {
            staged.take_place().map_err(|cause| {
                let remedy = "apply the run again once it can";
                let path = file.path.display();
                Error::invalid("plan", format!("{path} cannot be replaced ({cause}): {remedy}"))
            })
        })
    }
}

fn corrections(services: &Services, outcome: &Outcome) -> Result<Corrections, Error> {
    let (run, report, paths) = (outcome.run_id(), outcome.report(), &outcome.run.plan_paths);
    if outcome.state() != State::Finished {
        return Err(Error::unfinished(run));
    }
    let original = without_marked_block(outcome.original_plan());
    let mut edited = original.clone();
    report.edits.iter().for_each(|edit| plan_files::apply(edit, &mut edited));
    if paths.files().is_empty() || essence(&edited) != essence(&report.plan) {
        let problem = format!(
            "run {run} was given no plan file: `descartes report {run} --plan` prints its plan"
        );
        return Err(Error::invalid("run_id", problem));
    }

    let mut corrected = Vec::new();
    if let Some(path) = &paths.single {
        let edits = report.edits.iter().map(|it| Edit { find: &it.find, replace: &it.replace });
        corrected.extend(correct(services, path, &original, edits.collect(), &report.plan)?);
    }
    let all_edits = outcome.file_edits();
    for (file, original) in outcome.plan_files().iter().zip(files::split(&original)) {
        let edits = all_edits.iter().filter(|edit| edit.file == file.name);
        let edits = Vec::from_iter(edits.map(|it| Edit { find: &it.find, replace: &it.replace }));
        corrected.extend(correct(services, &file.path, original.text, edits, &file.text)?);
    }
    Ok(Corrections { files: corrected })
}

/// `None` if the file needs no change. `revised` is the run's text of it, with any marked block.
fn correct(
    services: &Services,
    path: &Path,
    original: &str,
    edits: Vec<Edit<'_>>,
    revised: &str,
) -> Result<Option<CorrectedFile>, Error> {
    let unreadable = |cause: ReadError| refuse(path, format!("cannot be read: {cause}"));
    // This refuses a pipe or a huge file, which the read below would not.
    descartes_repo::read_text(path, 2 * limits::PLAN_BYTES).map_err(unreadable)?;
    let old_bytes = fs::read(path).map_err(|cause| unreadable(cause.into()))?;
    let saved = SavedText::of(&old_bytes).map_err(unreadable)?;
    let (before, encoding) = (saved.text(), saved.encoding());

    // A block is found only among lines that end in a line feed.
    let newline = redo::newline_of(before);
    let body = match newline {
        Some("\r") => without_marked_block(&before.replace('\r', "\n")).replace('\n', "\r"),
        _ => without_marked_block(before),
    };
    let (mut after, edits) = redo::redo(&body, original, &edits).map_err(|misfit| {
        let remedy = "make it by hand, or `doubt` the plan again";
        refuse(path, format!("cannot take an edit, because {misfit}: {remedy}"))
    })?;
    let not_unicode = |why: String| Err(refuse(path, why + ": save it as UTF-8"));
    if !saved.can_hold(&after) {
        return not_unicode(format!("is saved as {encoding}, which lacks a character of an edit"));
    }

    let block = revised.strip_prefix(&without_marked_block(revised)).unwrap_or_default();
    let block = redo::ending_in(&with_remarks(block, before), newline).into_owned();
    let has_block = if block.is_empty() { after == before } else { before.contains(block.trim()) };
    if !block.is_empty() {
        redo::end_line(&mut after, newline);
        after += &block;
    }
    let new_bytes = saved.bytes_of(&after);
    if (edits == 0 && has_block) || new_bytes == old_bytes {
        return Ok(None);
    } else if saved.bytes_of(before) != old_bytes {
        return not_unicode(format!("has bytes that are not {encoding}, which would be lost"));
    } else if fs::metadata(path).is_ok_and(|it| it.permissions().readonly()) {
        return Err(refuse(path, "is read-only: make it writable"));
    }
    let [before, after] = [before, &after].map(|text| services.mask.text(text));
    Ok(Some(CorrectedFile { path: path.to_owned(), edits, before, after, old_bytes, new_bytes }))
}

/// The marked `block`, with what the user has added to any of its lines in `text`.
fn with_remarks(block: &str, text: &str) -> String {
    let longer = |line| {
        let start = str::strip_suffix(line, ']')?;
        let is_remark =
            |own: &&str| own.starts_with(start) && !block.lines().any(|other| other == *own);
        text.split(['\r', '\n']).find(is_remark)
    };
    block.lines().flat_map(|line| [longer(line).unwrap_or(line), "\n"]).collect()
}

fn refuse(path: &Path, why: impl Display) -> Error {
    Error::invalid("plan", format!("nothing was changed. {} {why}", path.display()))
}
