//! How long the plan gate takes.

mod project;

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;

use super::table::{Figure, Table};
use crate::cargo::{self, Profile};
use crate::process;

const LAUNCHES: usize = 21;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Time this `descartes` binary instead of a release build
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

/// Whether a plan names only what is there.
#[derive(Clone, Copy, PartialEq)]
enum Plan {
    Sound,
    False,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    let binary = match args.binary {
        Some(binary) => path::absolute(binary)?,
        None => cargo::build_descartes(Profile::Release)?,
    };
    let folder = tempfile::tempdir()?;
    let bytes = project::write(&folder.path().join("repo"))?;

    let mut figures = Vec::new();
    for (plan, name) in [(Plan::Sound, "a sound plan"), (Plan::False, "a plan sent back")] {
        let launches = (0..LAUNCHES).map(|number| launch(&binary, folder.path(), plan, number));
        let mut millis = launches.collect::<Result<Vec<_>>>()?;
        millis.sort_by(f64::total_cmp);
        figures.extend([
            Figure::timed(format!("{name}, median"), millis[LAUNCHES / 2], "ms").target(..100.0),
            Figure::timed(format!("{name}, slowest"), millis[LAUNCHES - 1], "ms"),
        ]);
    }
    let method = format!(
        "{LAUNCHES} launches of `descartes hook` for each plan, from start to exit, on {} generated \
         source files ({:.1} MB) in the page cache. A plan has {} steps, each naming a file and a \
         function.",
        project::FILES,
        bytes as f64 / 1e6,
        project::STEPS,
    );
    Ok(vec![Table { title: "The plan gate".into(), method, figures }])
}

/// The milliseconds that the gate took, if it decided rightly.
fn launch(binary: &Path, folder: &Path, plan: Plan, number: usize) -> Result<f64> {
    let (repo, event) = (folder.join("repo"), folder.join("event.json"));
    // The gate refuses neither a plan twice nor a session for ever, so each launch has its own.
    let text = project::plan(number, plan == Plan::False);
    let hook_input = json!({
        "session_id": format!("{number}-{}", plan as u8),
        "cwd": repo,
        "hook_event_name": "PreToolUse",
        "tool_name": "ExitPlanMode",
        "tool_input": {"plan": text},
    });
    fs::write(&event, hook_input.to_string())?;
    let mut hook = Command::new(binary);
    hook.arg("hook").current_dir(&repo).stdin(File::open(&event)?);
    process::isolate(&mut hook, &folder.join("home"));

    let start = Instant::now();
    let printed = process::output(&mut hook)?;
    let millis = start.elapsed().as_secs_f64() * 1000.0;

    let is_right = match plan {
        Plan::Sound => printed.trim().is_empty(),
        Plan::False => printed.contains(r#""deny""#) && printed.contains(project::FALSE_PATH),
    };
    ensure!(is_right, "the gate misjudged a plan, and printed: {printed}");
    Ok(millis)
}
