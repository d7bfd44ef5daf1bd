//! Finds the plan that a caller names, if the caller may reach it.

use std::path::{Path, PathBuf};

use crate::types::caller::Reach;
use crate::workspace::{PASS_THE_TEXT, PLAN_PATH, confine, locate};
use crate::{Error, Settings};

/// Where a plan's file or folder is, and its canonical path, which a pipe lacks.
pub(super) fn find_plan(
    settings: &Settings,
    path: &Path,
    run_root: Option<&Path>,
    reach: &Reach,
) -> Result<(PathBuf, Option<PathBuf>), Error> {
    let mut file = locate(path, run_root, settings, reach);
    if !file.exists() {
        file = locate(path, settings.root.as_deref(), settings, reach);
    }
    let canonical = file.canonicalize();
    if let Reach::Workspace(_) = reach {
        let refuse = |why: &str| {
            let remedy = format!("name the plan's file, or {PASS_THE_TEXT}");
            Error::invalid(PLAN_PATH, format!("{} {why}: {remedy}", path.display()))
        };
        file = canonical
            .as_ref()
            .map_err(|cause| refuse(&format!("cannot be read ({cause})")))?
            .clone();
        let mut plans = settings.host.plans.iter().filter_map(|folder| folder.canonicalize().ok());
        if !plans.any(|folder| file.starts_with(folder)) {
            confine(PLAN_PATH, &file, settings, reach)?;
        }
        if !file.is_file() && !file.is_dir() {
            return Err(refuse("is not a file"));
        }
        if file.is_file() && may_hold_secrets(&file) {
            return Err(refuse("may hold secrets"));
        }
    }
    Ok((file, canonical.ok().filter(|file| file.to_str().is_some())))
}

/// A plan's text goes to the model, so an agent may not pass off `.env` or a key file as one.
fn may_hold_secrets(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let is_prose = [".md", ".markdown", ".txt"].iter().any(|end| name.ends_with(end));
    let is_key = [".env", ".pem", ".key"].iter().any(|end| name.ends_with(end));
    is_key || (name.starts_with('.') && !is_prose) || name.starts_with(".env.")
}
