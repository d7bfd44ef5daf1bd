//! The `descartes` command: an MCP server with no arguments, and the same tools as commands.

mod app;
mod commands;
mod exit;
mod input;
mod output;
mod render;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::app::App;
use crate::commands::Command;
use crate::exit::Exit;

const AFTER_HELP: &str = "\
With no command, descartes serves MCP on standard input and output:
  claude mcp add descartes -- descartes

An agent that has only a shell can do the doubting itself:
  descartes doubt PLAN.md --engine host --format json
  descartes step RUN replies.json --format json

Exit status: 0 proceed; 1 blocked or unfinished; 2 could not check, or a wrong call.
DESCARTES_VERBOSE=1 streams progress to standard error.";

/// Doubts a plan before anyone builds it.
#[derive(Parser)]
#[command(name = "descartes", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Run the loop, the verifier and the store on a sample, offline
    #[arg(long)]
    selftest: bool,
    /// Read keys and settings from this file
    #[arg(long, global = true, value_name = "FILE")]
    env_file: Option<PathBuf>,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    if cli.selftest && cli.command.is_some() {
        Cli::command().error(ErrorKind::ArgumentConflict, "--selftest takes no command").exit();
    }
    block_on(run(cli)).unwrap_or_else(|error| Exit::after(&error)).into()
}

fn block_on(work: impl Future<Output = Result<Exit>>) -> Result<Exit> {
    // The workers mostly wait; searching and storing have threads of their own.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let exit = runtime.block_on(work);
    // Whatever was acknowledged is stored, so a search still under way need not delay the exit.
    runtime.shutdown_background();
    exit
}

async fn run(cli: Cli) -> Result<Exit> {
    if cli.selftest {
        return commands::selftest::run().await;
    }
    let app = App::new(cli.env_file.as_deref())?;
    match cli.command {
        Some(command) => command.run(&app).await,
        None => commands::serve::run(app).await,
    }
}
