//! Related files, on plans whose builds are known.

use anyhow::{Result, ensure};
use descartes_core::evidence::{Evidence, PlanFilter};

use super::plans::{Case, Checkout, Plans, is_source};
use super::table::{Figure, Table};
use crate::text::json_lines;

const FIRST: usize = 10;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    real: Plans,
    /// List each file that was to be found, with its rank, on standard error
    #[arg(long)]
    verbose: bool,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    let cases: Vec<Case> = json_lines(&args.real.plans)?;
    let (mut ranks, mut listed) = (Vec::new(), 0);
    for case in &cases {
        let checkout = Checkout::of(case, &args.real.repositories)?;
        let Checkout { plan, sources, .. } = &checkout;
        let related = sources.related(plan, &PlanFilter::new(plan))?.files;
        listed += related.len().min(FIRST);
        for path in checkout.changed_by(case, "M")?.iter().filter(|path| is_overlooked(path, plan))
        {
            let rank = related.iter().position(|file| file.path == *path);
            if args.verbose {
                eprintln!("{rank:?}\t{path}\t{}", case.path);
            }
            ranks.push(rank);
        }
    }
    ensure!(!ranks.is_empty(), "no build modified a source file that its plan does not name");
    let within = |first: usize| ranks.iter().flatten().filter(|&&rank| rank < first).count() as f64;
    Ok(vec![Table {
        title: "Related files".into(),
        method: "Each plan against its base commit, with only the history before it. The files to find \
                 are the source files, outside vendor/, that the build modified and whose name the plan \
                 never has."
            .into(),
        figures: vec![
            Figure::counted("plans", cases.len() as f64, ""),
            Figure::counted("files to find", ranks.len() as f64, ""),
            Figure::counted("among the first 5", within(5), ""),
            Figure::counted("among the first 10", within(FIRST), "").target(ranks.len() as f64 / 2.0..),
            Figure::counted("among the first 20", within(20), ""),
            Figure::counted("of the first 10, modified", 100.0 * within(FIRST) / listed.max(1) as f64, "%"),
        ],
    }])
}

fn is_overlooked(path: &str, plan: &str) -> bool {
    is_source(path) && !plan.contains(path.rsplit('/').next().unwrap_or(path))
}
