//! How long the plan gate takes.

mod project;

use std::fs::File;

use anyhow::{Result, ensure};
use serde_json::json;

use super::table::{Figure, Table};
use super::timing::{highest, median, timed};
use crate::cargo::{Binary, Profile};
use crate::process::{self, Project};

const LAUNCHES: usize = 21;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    binary: Binary,
}

/// Whether a plan names only what is there.
#[derive(Clone, Copy, PartialEq)]
enum Plan {
    Sound,
    False,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    let project = Project::new(&args.binary.or_build(Profile::Release)?)?;
    let bytes = project::write(&project)?;

    let mut figures = Vec::new();
    for (plan, name) in [(Plan::Sound, "a sound plan"), (Plan::False, "a plan sent back")] {
        let mut millis = Vec::new();
        (0..LAUNCHES).try_for_each(|number| launch(&project, plan, number, &mut millis))?;
        let slowest = highest(&millis);
        figures.extend([
            Figure::timed(format!("{name}, median"), median(millis), "ms").target(..100.0),
            Figure::timed(format!("{name}, slowest"), slowest, "ms"),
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

/// Adds the time that the gate took to `millis`, and fails unless it decided rightly.
fn launch(project: &Project, plan: Plan, number: usize, millis: &mut Vec<f64>) -> Result<()> {
    // The gate refuses neither a plan twice nor a session for ever, so each launch has its own.
    let text = project::plan(number, plan == Plan::False);
    let hook_input = json!({
        "session_id": format!("{number}-{}", plan as u8),
        "cwd": project.path(""),
        "hook_event_name": "PreToolUse",
        "tool_name": "ExitPlanMode",
        "tool_input": {"plan": text},
    });
    project.write("../event.json", hook_input.to_string())?;
    let event = File::open(project.path("../event.json"))?;
    let printed = timed(millis, || process::output(project.descartes().arg("hook").stdin(event)))?;

    let is_right = match plan {
        Plan::Sound => printed.trim().is_empty(),
        Plan::False => printed.contains(r#""deny""#) && printed.contains(project::FALSE_PATH),
    };
    ensure!(is_right, "the gate misjudged a plan, and printed: {printed}");
    Ok(())
}
