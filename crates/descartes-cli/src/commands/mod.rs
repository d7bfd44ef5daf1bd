//! The commands. Each is a module with its arguments and a `run`.

mod doubt;
mod report;
pub(crate) mod selftest;
pub(crate) mod serve;
mod step;
mod verdict;

use anyhow::Result;
use clap::Subcommand;

use crate::app::App;
use crate::exit::Exit;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Doubt a plan, correct it, and list what only you can decide
    Doubt(doubt::Args),
    /// Reply to a run's tasks, or resume it
    Step(step::Args),
    /// Say whether to go ahead with a doubted plan
    Verdict(verdict::Args),
    /// Show a run's report, one of its doubts, or its revised plan
    Report(report::Args),
}

impl Command {
    pub(crate) async fn run(self, app: &App) -> Result<Exit> {
        match self {
            Self::Doubt(args) => doubt::run(args, app).await,
            Self::Step(args) => step::run(args, app).await,
            Self::Verdict(args) => verdict::run(args, app).await,
            Self::Report(args) => report::run(args, app).await,
        }
    }
}
