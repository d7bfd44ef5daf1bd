//! The `descartes` command: an MCP server with no arguments, and the same tools as commands.

mod about;
mod caller;
mod commands;
mod demo;
mod exit;
mod input;
mod named_run;
mod output;
mod render;
mod scratch;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use descartes_engine::{Descartes, Settings};

use crate::commands::Command;
use crate::exit::Exit;
use crate::render::View;

/// glibc's allocator keeps what a burst of runs has freed for as long as the server lives.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const AFTER_HELP: &str = "\
To see what it does, with no key and no set-up:
  descartes --demo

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
#[command(mut_arg("format", |arg| arg.requires("demo").help("How to print the demo")))]
#[command(mut_arg("full", |arg| arg.requires("demo").hide(true)))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Replay a recorded run on an example, offline
    #[arg(long, group = "alone")]
    demo: bool,
    #[command(flatten)]
    view: View,
    /// Run the loop, the verifier and the store on a sample, offline
    #[arg(long, group = "alone")]
    selftest: bool,
    /// Say what Descartes does and promises
    #[arg(long, group = "alone")]
    about: bool,
    /// Print a line from Descartes himself
    #[arg(long, group = "alone")]
    epigraph: bool,
    /// Read keys and settings from this file
    #[arg(long, global = true, value_name = "FILE")]
    env_file: Option<PathBuf>,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let flags = [
        ("--demo", cli.demo),
        ("--selftest", cli.selftest),
        ("--about", cli.about),
        ("--epigraph", cli.epigraph),
    ];
    if let Some((flag, _)) = flags.iter().find(|(_, is_set)| *is_set && cli.command.is_some()) {
        Cli::command()
            .error(ErrorKind::ArgumentConflict, format!("{flag} takes no command"))
            .exit();
    }
    // The hook must survive even what fails before any command starts.
    let is_hook = matches!(cli.command, Some(Command::Hook(_)));
    let after =
        |error| if is_hook { commands::hook::could_not_check(&error) } else { Exit::after(&error) };
    let exit = descartes_mcp::block_on(run(cli)).unwrap_or_else(|error| Err(error.into()));
    exit.unwrap_or_else(after).into()
}

async fn run(cli: Cli) -> Result<Exit> {
    if cli.about || cli.epigraph {
        output::print(if cli.about { about::ABOUT } else { about::EPIGRAPH })?;
        return Ok(Exit::Clear);
    }
    if cli.demo {
        return demo::run(&cli.view).await;
    }
    if cli.selftest {
        return commands::selftest::run().await;
    }
    let settings = Settings::from_env(cli.env_file.as_deref())?;
    descartes_mcp::log_if_verbose(&settings);
    let descartes = Descartes::new(settings);
    if let Some(command) = cli.command {
        return command.run(&descartes).await;
    }
    descartes_mcp::serve_stdio(descartes).await?;
    Ok(Exit::Clear)
}
