//! Benchmarks. A suite is a module that returns [`Table`]s, and a variant of [`Suite`].

mod startup;
mod table;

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
}

/// A suite's place in a run that names none.
enum Unasked {
    #[expect(dead_code, reason = "every suite is opt-in so far")]
    Runs(Suite),
    OptIn {
        name: &'static str,
        needs: &'static str,
    },
}

const SUITES: [Unasked; 1] =
    [Unasked::OptIn { name: "startup", needs: "a release build and a quiet Linux machine" }];

impl Suite {
    fn run(self) -> Result<Vec<Table>> {
        match self {
            Self::Startup => startup::run(),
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
    let mut tables = Vec::new();
    for suite in SUITES {
        match suite {
            Unasked::Runs(suite) => tables.extend(suite.run()?),
            Unasked::OptIn { name, needs } => {
                eprintln!("not run: `cargo xtask bench {name}` needs {needs}");
            }
        }
    }
    Ok(tables)
}
