//! The commands. Each is a module with its arguments and a `run`.

mod answer;
mod apply;
mod audit;
mod check;
mod completions;
mod doctor;
mod doubt;
mod export;
mod ground;
pub(crate) mod hook;
mod memory;
mod recheck;
mod report;
mod runs;
mod search;
pub(crate) mod selftest;
mod step;
mod verdict;

use anyhow::Result;
use clap::Subcommand;
use descartes_engine::Descartes;

use crate::exit::Exit;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Doubt a plan, correct it, and list what only you can decide
    Doubt(doubt::Args),
    /// Check a plan's files and names against the code, with no model
    Check(check::Args),
    /// Reply to a run's tasks, or resume it
    Step(step::Args),
    /// Answer a run's questions, so that the plan is revised
    Answer(answer::Args),
    /// Say whether to go ahead with a doubted plan
    Verdict(verdict::Args),
    /// Show a run's report, one of its doubts, or its revised plan
    Report(report::Args),
    /// Verify a run's receipts again, against today's files
    Recheck(recheck::Args),
    /// Write a run's corrections to the plan's own files
    Apply(apply::Args),
    /// Print a run's record, to commit beside its plan
    Export(export::Args),
    /// Hold a build against its plan, with no model
    Audit(audit::Args),
    /// Show the passages of the repository that best answer a question
    Search(search::Args),
    /// Look up an outside fact on the web, through Exa
    Ground(ground::Args),
    /// List or delete runs
    Runs(runs::Args),
    /// List, export, import or forget remembered findings and decisions
    Memory(memory::Args),
    /// Check the set-up: engine, keys, models, repository and store
    Doctor(doctor::Args),
    /// Gate a plan, as Claude Code's PreToolUse hook on ExitPlanMode
    Hook(hook::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub(crate) async fn run(self, descartes: &Descartes) -> Result<Exit> {
        match self {
            Self::Doubt(args) => doubt::run(args, descartes).await,
            Self::Check(args) => check::run(args, descartes).await,
            Self::Step(args) => step::run(args, descartes).await,
            Self::Answer(args) => answer::run(args, descartes).await,
            Self::Verdict(args) => verdict::run(args, descartes).await,
            Self::Report(args) => report::run(args, descartes).await,
            Self::Recheck(args) => recheck::run(args, descartes).await,
            Self::Apply(args) => apply::run(args, descartes).await,
            Self::Export(args) => export::run(args, descartes).await,
            Self::Audit(args) => audit::run(args, descartes).await,
            Self::Search(args) => search::run(args, descartes).await,
            Self::Ground(args) => ground::run(args, descartes).await,
            Self::Runs(args) => runs::run(args, descartes).await,
            Self::Memory(args) => memory::run(args, descartes).await,
            Self::Doctor(args) => doctor::run(args, descartes).await,
            Self::Hook(args) => Ok(hook::run(args, descartes).await),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
