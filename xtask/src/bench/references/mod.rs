//! The reference check on real plans.

mod renames;

use std::path::PathBuf;

use anyhow::Result;
use descartes_core::evidence::{Evidence, PlanFilter, Presence, Reference};
use descartes_repo::mask_secrets;

use super::plans::{self, Case, Checkout, Plans};
use super::table::{Figure, Table};
use crate::text::json_lines;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    real: Plans,
    /// More files of plans
    #[arg(long)]
    also: Vec<PathBuf>,
    /// Take only the plans whose repository's name contains one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Seeds the renames
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Beside the alarms, list each unsure name and each rename that was not caught, on standard error
    #[arg(long)]
    verbose: bool,
}

#[derive(Default)]
struct Counts {
    plans: usize,
    findings: usize,
    /// The warnings of each plan that are not among its known errors.
    unsure: Vec<usize>,
    alarms: usize,
    blocked: usize,
    false_proofs: usize,
    masked: usize,
    known: usize,
    known_caught: usize,
    /// What became of each rename of a file, and of a function.
    files: Vec<Option<Presence>>,
    functions: Vec<Option<Presence>>,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    let mut counts = Counts::default();
    let lists =
        std::iter::once(&args.real.plans).chain(&args.also).map(|it| json_lines::<Case>(it));
    for case in lists.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        if args.only.is_empty() || args.only.iter().any(|name| case.repo.contains(name)) {
            measure(&case, &args, &mut counts)?;
        }
    }
    anyhow::ensure!(counts.plans > 0, "no plan was selected; check the file and `--only`");
    Ok(counts.tables(args.seed))
}

fn measure(case: &Case, args: &Args, counts: &mut Counts) -> Result<()> {
    let checkout = Checkout::of(case, &args.real.repositories)?;
    let tell = |what: &str, line: usize, plan: &str| {
        let text = plan.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        eprintln!("{what}\t{}:{line}\t{text}", case.path);
    };
    let findings = checkout.check(&checkout.plan)?;
    let is_flagged =
        |finding: &&Reference| matches!(finding.status, Presence::Missing | Presence::Unsure);
    counts.plans += 1;
    let masked = mask_secrets(&checkout.plan);
    if let Some(at) = masked.lines().zip(checkout.plan.lines()).position(|(new, old)| new != old) {
        counts.masked += 1;
        tell("masked", at + 1, &masked);
    }
    counts.findings += findings.len();
    counts.known += case.known_wrong.len();
    let is_caught =
        |known: &&plans::Known| findings.iter().filter(is_flagged).any(|finding| known.is(finding));
    counts.known_caught += case.known_wrong.iter().filter(is_caught).count();
    let (mut unsure, alarms_before) = (0, counts.alarms);
    for finding in findings.iter().filter(is_flagged) {
        let Reference { reference, status, why, suggestion, line, .. } = finding;
        let is_known = case.known_wrong.iter().any(|known| known.is(finding));
        unsure += usize::from(*status == Presence::Unsure && !is_known);
        let is_alarm = *status == Presence::Missing && !is_known;
        counts.alarms += usize::from(is_alarm);
        if let Some((search, tally)) = &finding.proof {
            let again = checkout.sources.count(search, &PlanFilter::new(&checkout.plan))?;
            counts.false_proofs += usize::from(again.count != tally.count || !again.is_complete());
        }
        let label = if is_known { "known " } else { "" };
        if is_alarm || args.verbose {
            let what = format!("{label}{status:?} {reference} ({why}) {suggestion:?}");
            tell(&what, *line, &checkout.plan);
        }
    }
    counts.unsure.push(unsure);
    counts.blocked += usize::from(counts.alarms > alarms_before);

    for rename in renames::choose(&checkout.plan, &checkout.files()?, args.seed) {
        let plan = rename.apply(&checkout.plan);
        let findings = checkout.check(&plan)?;
        let statuses = findings.iter().filter(|finding| rename.is_in(&finding.reference));
        let status = statuses
            .filter(is_flagged)
            .map(|finding| finding.status)
            .min_by_key(|status| *status != Presence::Missing);
        if args.verbose && status != Some(Presence::Missing) {
            let line = plan.lines().position(|line| line.contains('`') && rename.is_in(line));
            let what = format!("rename {status:?} {} -> {}", rename.real, rename.wrong);
            tell(&what, line.unwrap_or(0) + 1, &plan);
        }
        if rename.is_file { &mut counts.files } else { &mut counts.functions }.push(status);
    }
    Ok(())
}

impl Counts {
    fn tables(&self, seed: u64) -> Vec<Table> {
        let per_plan = |count: usize| count as f64 / self.plans as f64;
        let mut unsure = self.unsure.clone();
        unsure.sort_unstable();
        let real = Table {
            title: "The reference check on real plans".into(),
            method: "Each plan against the tree at its base commit. An alarm is a `missing` that is not among \
                     the model-labelled known errors; the labels are not exhaustive, so each alarm is \
                     printed for a reader to judge."
                .into(),
            figures: vec![
                Figure::counted("plans", self.plans as f64, ""),
                Figure::counted("findings", per_plan(self.findings), "a plan"),
                Figure::counted("other warnings", per_plan(unsure.iter().sum()), "a plan"),
                Figure::counted("other warnings of the median plan", unsure[self.plans / 2] as f64, ""),
                Figure::counted("alarms", self.alarms as f64, ""),
                Figure::counted("plans with an alarm", self.blocked as f64, ""),
                Figure::counted("known errors", self.known as f64, ""),
                Figure::counted("of those, missing or unsure", self.known_caught as f64, "").target(self.known as f64..),
                Figure::counted("proofs that a count does not repeat", self.false_proofs as f64, "").target(..=0.0),
                Figure::counted("plans that masking changes", self.masked as f64, "").target(..=0.0),
            ],
        };
        let share = |outcomes: &[Option<Presence>], counts: fn(&&Option<Presence>) -> bool| {
            100.0 * outcomes.iter().filter(counts).count() as f64 / outcomes.len().max(1) as f64
        };
        let missing = |outcomes| share(outcomes, |status| **status == Some(Presence::Missing));
        let flagged = |outcomes| share(outcomes, |status| status.is_some());
        let renamed = Table {
            title: "Real names made wrong".into(),
            method: format!(
                "One at a time, a real file or function that a plan's prose puts between backticks gets a \
                 plausible wrong name throughout the plan (seed {seed}). Files under \"Create:\" are left alone."
            ),
            figures: vec![
                Figure::counted("files renamed", self.files.len() as f64, ""),
                Figure::counted("files missing", missing(&self.files), "%").target(60.0..),
                Figure::counted("files missing or unsure", flagged(&self.files), "%")
                    .target(90.0..),
                Figure::counted("functions renamed", self.functions.len() as f64, ""),
                Figure::counted("functions missing", missing(&self.functions), "%").target(60.0..),
                Figure::counted("functions missing or unsure", flagged(&self.functions), "%")
                    .target(90.0..),
            ],
        };
        vec![real, renamed]
    }
}
