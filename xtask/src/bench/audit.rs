//! The audit, on real plans and their real builds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::plans::{Case, Checkout, Plans, is_source};
use super::table::{Figure, Table};
use super::timing::{highest, median, timed};
use crate::cargo::{self, Binary, Profile};
use crate::process::{self, Project};
use crate::text::json_lines;

const LAUNCHES: usize = 5;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    real: Plans,
    /// Where the builds really left their plans: a JSON object a line, with `path` and `references`
    #[arg(long, value_name = "FILE", default_value_os_t = cargo::root().join("fixtures/audit/departures.jsonl"))]
    departures: PathBuf,
    #[command(flatten)]
    binary: Binary,
    /// List each false `not_built`, and each file that was not missed, on standard error
    #[arg(long)]
    verbose: bool,
}

#[derive(Deserialize)]
struct Departure {
    path: String,
    references: Vec<String>,
}

#[derive(Deserialize)]
struct Audit {
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    reference: String,
    line: Option<usize>,
    status: String,
    why: String,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    let project = Project::new(&args.binary.or_build(Profile::Release)?)?.with_git();
    let cases: Vec<Case> = json_lines(&args.real.plans)?;
    let departures: Vec<Departure> = json_lines(&args.departures)?;

    let (mut failed, mut wronged, mut caught, mut ratios) = (0, 0, Vec::new(), Vec::new());
    for case in &cases {
        let checkout = Checkout::of(case, &args.real.repositories)?;
        let changed = checkout.changed_by(case, "AM")?;
        checkout.git(&["switch", "--quiet", "--detach", "--", &case.plan_commit])?;
        let built = Built { project: &project, root: checkout.root(), case };
        let whole = built.not_built()?;

        let left =
            departures.iter().filter(|it| it.path == case.path).flat_map(|it| &it.references);
        let wrong = Vec::from_iter(
            whole.iter().filter(|it| !left.clone().any(|left| *left == it.reference)),
        );
        for Finding { reference, line, why, .. } in wrong.iter().filter(|_| args.verbose) {
            eprintln!("false\t{}:{}\t{reference}\t{why}", case.path, line.unwrap_or_default());
        }
        (failed, wronged) =
            (failed + usize::from(!whole.is_empty()), wronged + usize::from(!wrong.is_empty()));
        // Git reads a file again on every call while the index is no newer than it, to the second.
        thread::sleep(Duration::from_secs(1));
        checkout.git(&["status"])?;
        ratios.push(built.audit_to_check()?);

        let known = BTreeSet::from_iter(whole.iter().map(|it| &it.reference));
        let is_planned = |path: &&String| {
            is_source(path) && checkout.plan.contains(path.rsplit('/').next().unwrap_or(path))
        };
        for path in changed.iter().filter(is_planned) {
            let restore = |commit| {
                checkout.git(&["restore", "--staged", "--worktree", "--source", commit, "--", path])
            };
            restore(&case.base_commit)?;
            let is_caught = built.not_built()?.iter().any(|it| !known.contains(&it.reference));
            restore(&case.plan_commit)?;
            if args.verbose && !is_caught {
                eprintln!("passed\t{}\t{path}", case.path);
            }
            caught.push(is_caught);
        }
    }
    ensure!(!caught.is_empty(), "no build changed a source file that its plan names");
    let worst = highest(&ratios);
    let share = 100.0 * caught.iter().filter(|it| **it).count() as f64 / caught.len() as f64;
    Ok(vec![Table {
        title: "The audit".into(),
        method: format!(
            "Each plan against its real build. Then each source file outside vendor/ that the build \
             added or modified, and whose name the plan has, is put back alone: it is caught if that \
             brings a new `not_built`. Times are medians of {LAUNCHES} launches on the built tree, \
             after a `git status`."
        ),
        figures: vec![
            Figure::counted("plans", cases.len() as f64, ""),
            Figure::counted("with a not_built", failed as f64, ""),
            Figure::counted("with a false not_built", wronged as f64, "")
                .target(..=cases.len() as f64 / 10.0),
            Figure::counted("files put back", caught.len() as f64, ""),
            Figure::counted("caught", share, "%").target(90.0..),
            Figure::timed("audit over check, median plan", median(ratios), "times").target(..=3.0),
            Figure::timed("audit over check, worst plan", worst, "times").target(..=3.0),
        ],
    }])
}

/// A tree that holds a plan and its build.
struct Built<'a> {
    project: &'a Project,
    root: &'a Path,
    case: &'a Case,
}

impl Built<'_> {
    fn not_built(&self) -> Result<Vec<Finding>> {
        let Audit { mut findings } = serde_json::from_str(&self.audit()?)?;
        findings.retain(|finding| finding.status == "not_built");
        Ok(findings)
    }

    fn audit_to_check(&self) -> Result<f64> {
        let (mut audits, mut checks) = (Vec::new(), Vec::new());
        for _ in 0..LAUNCHES {
            timed(&mut audits, || self.audit())?;
            timed(&mut checks, || self.launch(&["check"]))?;
        }
        Ok(median(audits) / median(checks))
    }

    fn audit(&self) -> Result<String> {
        self.launch(&["audit", "--base", &self.case.base_commit])
    }

    fn launch(&self, arguments: &[&str]) -> Result<String> {
        let mut command = self.project.descartes();
        command.args(arguments).args(["--format=json", "--", &self.case.path]);
        process::verdict(command.current_dir(self.root))
    }
}
