//! `descartes export`

use anyhow::Result;
use descartes_engine::RunId;

use crate::app::App;
use crate::exit::Exit;
use crate::output::{self, inert};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The run's id
    run: RunId,
}

pub(super) async fn run(args: Args, app: &App) -> Result<Exit> {
    let record = app.descartes.export(&args.run).await?;
    output::print(&inert::json(&record.to_string()))?;
    Ok(Exit::Clear)
}
