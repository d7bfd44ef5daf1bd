//! `descartes export`

use anyhow::Result;
use descartes_engine::{Descartes, RunId};

use crate::exit::Exit;
use crate::output::{self, inert};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The run's id
    run: RunId,
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let record = descartes.export(&args.run).await?;
    output::print(&inert::json(&record.to_string()))?;
    Ok(Exit::Clear)
}
