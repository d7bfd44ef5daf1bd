//! Passes taken for a known number of passes of new doubts.

use anyhow::{Result, bail};

use super::table::Table;

#[derive(Default, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> Result<Vec<Table>> {
    bail!("this suite is not written yet")
}
