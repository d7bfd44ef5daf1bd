//! Checks that a program written against the release keeps working.

mod api;
mod flags;
mod results;
mod settings;
mod surface;
mod tools;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use self::surface::{Changes, Surface};
use crate::cargo::{self, Binary, Profile};
use crate::process::{self, Project};
use crate::text::files_in;

const SNAPSHOT: &str = "fixtures/compat.txt";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Leave out the libraries' API, which takes minutes and needs cargo-semver-checks
    #[arg(long)]
    snapshots: bool,
    /// Add the new facts to the snapshot. None is ever removed
    #[arg(long)]
    accept: bool,
    #[command(flatten)]
    binary: Binary,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let binary = args.binary.or_build(Profile::Test)?;
    hold_to_snapshot(&observe(&binary)?, args.accept)?;
    if args.snapshots { Ok(()) } else { api::check() }
}

fn observe(binary: &Path) -> Result<Surface> {
    let (project, mut surface) = (example(binary)?, Surface::default());
    tools::observe(&project, &mut surface)?;
    flags::observe(&project, &[], &mut surface)?;
    results::observe(&project, &mut surface)?;
    settings::observe(&project, &mut surface)?;
    Ok(surface)
}

/// A copy of the example, under git.
fn example(binary: &Path) -> Result<Project> {
    let (project, example) =
        (Project::new(binary)?.with_git(), cargo::root().join("crates/descartes-cli/demo/example"));
    for file in files_in(&example.join("repo"))? {
        project.write(file.strip_prefix(example.join("repo"))?, fs::read(&file)?)?;
    }
    fs::copy(example.join("plan.md"), project.path("plan.md"))?;
    process::commit_all(|| project.command("git"))?;
    Ok(project)
}

fn hold_to_snapshot(surface: &Surface, accepts: bool) -> Result<()> {
    let file = cargo::root().join(SNAPSHOT);
    let text = fs::read_to_string(&file).with_context(|| format!("cannot read {SNAPSHOT}"))?;
    let mut promised = text.lines().collect();
    let Changes { breaks, added } = surface.changes_from(&promised);
    ensure!(breaks.is_empty(), "this breaks what {SNAPSHOT} promises:\n  {}", breaks.join("\n  "));
    if accepts {
        promised.extend(&added);
        fs::write(file, String::from_iter(promised.iter().map(|fact| format!("{fact}\n"))))?;
        println!("added {} facts to {SNAPSHOT}", added.len());
    } else {
        ensure!(
            added.is_empty(),
            "{SNAPSHOT} lacks these facts:\n  {}\n\
             To promise them, run `cargo xtask compat --snapshots --accept`",
            added.join("\n  ")
        );
    }
    println!("ok  tools, results, flags and settings keep to all {} facts", promised.len());
    Ok(())
}
