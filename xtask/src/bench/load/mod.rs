//! Many runs at once while requests fail.

mod model;
mod trial;

use std::thread;
use std::time::Duration;

use anyhow::Result;

use self::trial::{SETTLING_ROUNDS, Trial};
use super::table::Table;
use crate::cargo::{self, Profile};

/// Long enough for the server's idle threads and connections to end.
const REST: Duration = Duration::from_secs(12);

#[derive(clap::Args)]
pub(super) struct Args {
    /// How many times to start many runs at once
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u16).range(3..))]
    rounds: u16,
    /// How many runs a round has
    #[arg(long, default_value_t = 50)]
    at_once: usize,
    /// Seeds the failures, though which request meets which depends on timing
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Use the debug binary, which is quicker to build
    #[arg(long)]
    debug: bool,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    let profile = if args.debug { Profile::Test } else { Profile::Release };
    let build = profile.name();
    let (cli, mcp) = (cargo::build_descartes(profile)?, cargo::build_mcp_server(profile)?);
    let mut trials = [Trial::warm_up(&cli, args.seed)?, Trial::warm_up(&mcp, args.seed)?];
    rest(&mut trials)?;
    for _ in 0..args.rounds {
        trials.iter_mut().try_for_each(|trial| trial.run_round(args.at_once))?;
        rest(&mut trials)?;
    }

    let method = format!(
        "{} rounds of {} runs at once on one MCP server ({build} binary), each the run of \
         the latency suite. A third of requests fail at random, and in every fourth run the model \
         invents its quotes. The model's own record says which runs may proceed. Memory is \
         resident size after at least {REST:?} of rest, and its level is the higher \
         after the first {SETTLING_ROUNDS} rounds.",
        args.rounds, args.at_once
    );
    let table = |(name, trial): (&str, &Trial)| {
        let title = format!("Load: {name}");
        Ok(Table { title, method: method.clone(), figures: trial.figures()? })
    };
    ["descartes", "descartes-mcp"].into_iter().zip(&trials).map(table).collect()
}

fn rest(trials: &mut [Trial]) -> Result<()> {
    thread::sleep(REST);
    trials.iter_mut().try_for_each(Trial::note_memory)
}
