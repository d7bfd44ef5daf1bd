//! How long the plan gate takes.

use anyhow::{Result, bail};

use super::table::Table;

#[derive(Default, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> Result<Vec<Table>> {
    bail!("this suite is not written yet")
}
