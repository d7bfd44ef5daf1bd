//! What ten times the names, table rows, shell words or passes cost `doubt` and `verdict`.

mod case;
pub(crate) mod cost;
mod model;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use self::case::{Case, WholeReport};
use self::cost::Cost;
use super::table::{Figure, Table};
use crate::cargo::{self, Profile};
use crate::chat::Server;
use crate::process::Project;
use crate::text::text;

const GROWTH: usize = 10;
const MOST_TIMES: f64 = 12.0;
const CALLS: [&str; 2] = ["doubt", "verdict"];

#[derive(clap::Args)]
pub(super) struct Args {
    /// What to grow; by default, each in turn
    cases: Vec<Case>,
    /// How many times to run each size
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    repeats: u16,
    /// Divide the size of each plan by this
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=100))]
    shrink: u16,
    /// Use the debug binary, which is quicker to build
    #[arg(long)]
    debug: bool,
}

struct Bench {
    binary: PathBuf,
    model: Server,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    let profile = if args.debug { Profile::Test } else { Profile::Release };
    let build = profile.name();
    let binary = cargo::build_descartes(profile)?;
    let bench = Bench { binary, model: Server::start(model::answer)? };
    let cases = if args.cases.is_empty() { Case::value_variants() } else { &args.cases };
    let table = |&case: &Case| {
        let small = case.size(args.shrink.into()) / GROWTH;
        let sizes = [1, small, small * GROWTH];
        let method = format!(
            "The {build} binary, with a scripted model and a new store for each run. CPU time and \
             peak resident size are the least of {}, and include start-up, which the run of 1 shows.",
            args.repeats
        );
        let title = format!("Growth: {} to {} {}", sizes[1], sizes[2], case.unit());
        let costs = bench.least_costs(case, sizes, args.repeats)?;
        Ok(Table { title, method, figures: figures(sizes, costs) })
    };
    cases.iter().map(table).collect()
}

fn figures(sizes: [usize; 3], costs: [[Cost; 2]; 3]) -> Vec<Figure> {
    let mut figures = Vec::new();
    for (index, call) in CALLS.iter().enumerate() {
        let cpu = ("CPU", "ms", costs.map(|it| it[index].cpu_ms));
        let memory = ("memory", "MiB", costs.map(|it| it[index].peak_mib));
        for (what, unit, values) in [cpu, memory] {
            // Both sizes met the same machine, so a miss is the code's.
            let growth = Figure::counted(format!("{call} {what}"), values[2] / values[1], "times");
            figures.push(growth.target(..=MOST_TIMES));
            let at = |(size, value)| Figure::timed(format!("  at {size}"), value, unit);
            figures.extend(sizes.into_iter().zip(values).map(at));
        }
    }
    figures
}

impl Bench {
    /// The sizes take turns, so that a slow spell of the machine falls on all of them.
    fn least_costs(&self, case: Case, sizes: [usize; 3], repeats: u16) -> Result<[[Cost; 2]; 3]> {
        let mut least = [[Cost { cpu_ms: f64::INFINITY, peak_mib: f64::INFINITY }; 2]; 3];
        for _ in 0..repeats {
            for (least, size) in least.iter_mut().zip(sizes) {
                let costs = self.costs(case, size);
                let [doubt, verdict] = costs.with_context(|| format!("{size} {}", case.unit()))?;
                *least = [least[0].least(doubt), least[1].least(verdict)];
            }
        }
        Ok(least)
    }

    /// Of each of [`CALLS`].
    fn costs(&self, case: Case, size: usize) -> Result<[Cost; 2]> {
        let project = Project::new(&self.binary)?
            .with("DESCARTES_BASE_URL", self.model.url())
            .with("DESCARTES_DOUBT_BUDGET", case.budget().to_string());
        project.write("src/limits.py", case::limits_file())?;
        project.write("../plan.md", case.plan(size))?;
        let passes = format!("--max-passes={}", case.max_passes(size));
        let (doubt, result) = Cost::of(&project, &["doubt", "../plan.md", &passes])?;
        let run = text(&result["run_id"]);
        let (verdict, _) = Cost::of(&project, &["verdict", run])?;

        // A large result sheds the lists that show what was done.
        let report: WholeReport =
            serde_json::from_value(project.call(&["report", run, "--full"])?)?;
        ensure!(case.is_done(size, &report), "the run did not do the work that is measured");
        Ok([doubt, verdict])
    }
}
