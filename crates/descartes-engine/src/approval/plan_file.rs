//! Whether a plan's files still hold the plan that was approved.

use std::path::{Path, PathBuf};

use descartes_core::{Report, limits, without_marked_block};
use descartes_plan::files;

use crate::mask::stands_for;
use crate::plan_files::redo::ending_in;
use crate::plan_files::{self, PlanPaths};
use crate::types::fingerprint::essence;

/// Room for the largest plan and its marked block.
const FILE_BYTES: usize = 2 * limits::PLAN_BYTES;

/// What has become of the plan's files. Nothing has if each holds a version of its text, or if the
/// whole plan is gone.
pub(super) fn changes(paths: &PlanPaths, original: &str, report: &Report) -> Vec<String> {
    let is_gone = |file: &PathBuf| matches!(file.try_exists(), Ok(false));
    if paths.files().iter().all(is_gone) {
        return Vec::new();
    }
    let change = |(index, file): (usize, &PathBuf)| {
        let (name, index) = (file.display(), paths.is_joined().then_some(index));
        match descartes_repo::read_text(file, FILE_BYTES) {
            Ok(text) if is_a_version(&text, index, original, report) => None,
            Ok(_) => Some(format!("Changed: {name} no longer holds the plan that was doubted.")),
            Err(_) if is_gone(file) => Some(format!("Changed: {name} is gone from the plan.")),
            Err(cause) => Some(format!("Changed: the plan in {name} cannot be read ({cause}).")),
        }
    };
    let changed = paths.files().iter().enumerate().filter_map(change);
    changed.chain(paths.folders.iter().filter_map(|folder| newcomer(folder, paths))).collect()
}

/// A part that a folder has gained, which nobody has doubted.
fn newcomer(folder: &Path, paths: &PlanPaths) -> Option<String> {
    let is_new = |part: &&PathBuf| {
        !part.canonicalize().is_ok_and(|file| paths.files().contains(&file))
            && !descartes_repo::read_text(part, FILE_BYTES).is_ok_and(|it| it.trim().is_empty())
    };
    match plan_files::parts_in(folder) {
        Ok(contents) => {
            let part = contents.parts.iter().find(is_new)?;
            Some(format!("Changed: {} has been added to the plan.", part.display()))
        }
        Err(cause) => Some(format!("Changed: {} {cause}.", folder.display())),
    }
}

/// Whether `text` is the original, the corrected plan, or the original with its first few edits.
/// With `file`, it is held against only that file of each.
fn is_a_version(text: &str, file: Option<usize>, original: &str, report: &Report) -> bool {
    let held = wording(text);
    let is_held = |version: &str| match file {
        Some(index) => {
            files::split(version).get(index).is_some_and(|it| stands_for(&wording(it.text), &held))
        }
        None => stands_for(&wording(version), &held),
    };
    if is_held(original) || is_held(&report.plan) {
        return true;
    }
    let mut version = without_marked_block(original);
    report.edits.iter().any(|edit| {
        plan_files::apply(edit, &mut version);
        is_held(&version)
    })
}

/// Whether `plan` is the corrected plan, however it has been saved, moved or ticked off since.
pub(crate) fn is_approved_text(plan: &str, report: &Report) -> bool {
    let unnamed = |plan: &str| {
        let wording = wording(plan);
        Vec::from_iter(wording.lines().filter(|line| files::boundary(line).is_none())).join("\n")
    };
    stands_for(&unnamed(&report.plan), &unnamed(plan))
}

/// A plan without what changes as it is saved and worked through.
fn wording(plan: &str) -> String {
    let plan = essence(&ending_in(plan, Some("\n")));
    Vec::from_iter(plan.lines().map(without_check_box)).join("\n")
}

/// Only a box that opens a step, a heading or a row is one: `rows[x]` is code.
fn without_check_box(line: &str) -> String {
    let is_marker = |c: char| c.is_whitespace() || c.is_ascii_digit() || "-*+•.)#>|".contains(c);
    let (marker, rest) = line.split_at(line.len() - line.trim_start_matches(is_marker).len());
    match ["[ ]", "[x]", "[X]"].iter().find_map(|check_box| rest.strip_prefix(check_box)) {
        Some(step) => format!("{marker}{}", step.trim_start()),
        None => line.to_owned(),
    }
}
