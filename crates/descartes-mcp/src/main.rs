//! The MCP server alone, without the `descartes` commands.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use descartes_engine::{Descartes, Settings};

/// Serves Descartes to an MCP client on standard input and output.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// Read keys and settings from this file
    #[arg(long, value_name = "FILE")]
    env_file: Option<PathBuf>,
}

fn main() -> ExitCode {
    match serve(&Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn serve(args: &Args) -> Result<(), Box<dyn Error>> {
    let descartes = Descartes::new(Settings::from_env(args.env_file.as_deref())?);
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let served = runtime.block_on(descartes_mcp::serve_stdio(descartes));
    // Whatever was acknowledged is stored, so a search still under way need not delay the exit.
    runtime.shutdown_background();
    Ok(served?)
}
