//! Install from git and from the packaged crates, and try each result.

use anyhow::{Result, bail};

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: &Args) -> Result<()> {
    bail!("this chore is not written yet")
}
