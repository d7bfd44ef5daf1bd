//! False citations that settle, and honest ones that do not.

use anyhow::{Result, bail};

use super::table::Table;

#[derive(Default, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> Result<Vec<Table>> {
    bail!("this suite is not written yet")
}
