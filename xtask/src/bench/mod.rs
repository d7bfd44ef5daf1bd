//! Benchmarks. A suite is a module that returns [`Table`]s, and a variant of [`Suite`].

mod audit;
mod convergence;
mod coverage;
mod gate;
pub(crate) mod growth;
mod honesty;
mod latency;
mod load;
mod memory;
mod plans;
mod references;
mod related;
mod resident;
mod retrieval;
mod speed;
mod startup;
mod table;
mod timing;

use anyhow::{Result, ensure};
use clap::Subcommand;

use self::table::Table;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The suite to run; by default, each one that needs nothing but this checkout
    #[command(subcommand)]
    suite: Option<Suite>,
    /// Print the tables as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Suite {
    /// Time to the first `tools/list`, and idle memory
    Startup,
    /// The audit on real plans and their builds
    Audit(audit::Args),
    /// Passes taken for a known number of passes of new doubts
    Convergence,
    /// What each way of reviewing finds in labelled plans
    Coverage(coverage::Args),
    /// False citations that settle, and honest ones that do not
    Honesty(honesty::Args),
    /// Calls in a row, prompt sizes and wall time against a slow model
    Latency(latency::Args),
    /// How long the plan gate takes
    Gate(gate::Args),
    /// What ten times the names, table rows, shell words or passes cost
    Growth(growth::Args),
    /// Many runs at once while requests fail
    Load(load::Args),
    /// The cost of starting a run with many remembered findings
    Memory,
    /// The reference check on real plans
    References(references::Args),
    /// Related files on real plans and their builds
    Related(related::Args),
    /// Ranked search on real issues
    Retrieval(retrieval::Args),
    /// The check and the search beside ripgrep
    Speed(speed::Args),
}

/// What a run that names no suite leaves out, and what those need.
const OPT_IN: &str = "\
not run, as they need a release build: gate, growth, memory, speed (and ripgrep), load and startup (and Linux)
not run, as they need data: audit, references and related (plans and repositories), retrieval (issues and packages)";

impl Suite {
    fn run(self) -> Result<Vec<Table>> {
        match self {
            Self::Startup => startup::run(),
            Self::Audit(args) => audit::run(args),
            Self::Convergence => convergence::run(),
            Self::Coverage(args) => coverage::run(args),
            Self::Honesty(args) => honesty::run(args),
            Self::Latency(args) => latency::run(args),
            Self::Gate(args) => gate::run(args),
            Self::Growth(args) => growth::run(args),
            Self::Load(args) => load::run(args),
            Self::Memory => memory::run(),
            Self::References(args) => references::run(args),
            Self::Related(args) => related::run(args),
            Self::Retrieval(args) => retrieval::run(args),
            Self::Speed(args) => speed::run(args),
        }
    }
}

pub(crate) fn run(args: Args) -> Result<()> {
    let tables = args.suite.map_or_else(run_unasked, Suite::run)?;
    if args.json {
        println!("{}", serde_json::to_string_pretty(&tables)?);
    } else {
        tables.iter().for_each(|table| println!("{table}"));
    }
    let failures: Vec<_> = tables.iter().flat_map(Table::failures).collect();
    ensure!(failures.is_empty(), "missed targets:\n  {}", failures.join("\n  "));
    Ok(())
}

fn run_unasked() -> Result<Vec<Table>> {
    eprintln!("{OPT_IN}");
    let mut tables = convergence::run()?;
    tables.extend(coverage::run(Default::default())?);
    tables.extend(honesty::run(Default::default())?);
    tables.extend(latency::run(Default::default())?);
    Ok(tables)
}
