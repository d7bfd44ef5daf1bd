//! Checks that a program written against the release keeps working.

mod api;
mod flags;
mod project;
mod results;
mod settings;
mod surface;
mod tools;

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::project::Project;
use self::surface::{Changes, Surface};
use crate::cargo::{self, Profile};

const SNAPSHOT: &str = "fixtures/compat.txt";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Leave out the libraries' API, which takes minutes and needs cargo-semver-checks
    #[arg(long)]
    snapshots: bool,
    /// Add the new facts to the snapshot. None is ever removed
    #[arg(long)]
    accept: bool,
    /// Take the facts from this `descartes` binary instead of building one
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let binary = match &args.binary {
        Some(binary) => path::absolute(binary)?,
        None => cargo::build_descartes(Profile::Test)?,
    };
    hold_to_snapshot(&observe(&binary)?, args.accept)?;
    if args.snapshots { Ok(()) } else { api::check() }
}

fn observe(binary: &Path) -> Result<Surface> {
    let (project, mut surface) = (Project::example(binary)?, Surface::default());
    tools::observe(&project, &mut surface)?;
    flags::observe(&project, &[], &mut surface)?;
    results::observe(&project, &mut surface)?;
    settings::observe(&project, &mut surface)?;
    Ok(surface)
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
