//! `descartes`, with no command.

use anyhow::Result;

use crate::app::App;
use crate::exit::Exit;

pub(crate) async fn run(app: App) -> Result<Exit> {
    descartes_mcp::serve_stdio(app.descartes).await?;
    Ok(Exit::Clear)
}
