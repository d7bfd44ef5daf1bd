//! The check and the search beside ripgrep.

mod probe;
mod tree;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use self::probe::{Cost, Job};
use self::tree::{SIMILAR_NAMES, Tree};
use super::table::{Figure, Table};
use crate::cargo::{self, Profile};
use crate::process;

const FEW_NAMES: usize = 20;
const MANY_NAMES: usize = 1000;
const GROWTH: usize = 10;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A folder of real source code to make the trees from, such as Cargo's `registry/src`
    sources: PathBuf,
    /// How many times each figure is taken; the least counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Leave out the tree of ten times the size, which takes 1 GB of disk
    #[arg(long)]
    small_only: bool,
    /// Do this one job on `sources`, and print its cost
    #[arg(long, hide = true)]
    probe: Option<String>,
}

/// The least costs seen on one tree.
#[derive(Clone, Copy)]
struct Costs {
    ripgrep_seconds: f64,
    small_check: Cost,
    large_check: Cost,
    search: Cost,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    if let Some(job) = &args.probe {
        let cost = serde_json::from_str::<Job>(job)?.run(&args.sources)?;
        println!("{}", serde_json::to_string(&cost)?);
        return Ok(Vec::new());
    }
    let xtask = release_xtask()?;
    let small = Tree::from_sources(&args.sources)?;
    let large = (!args.small_only).then(|| small.repeated(GROWTH)).transpose()?;
    let mut costs = Vec::new();
    let similar = Tree::of_similar_names()?;
    for tree in [&small, &similar].into_iter().chain(&large) {
        let mut least = measure(&xtask, tree)?;
        for _ in 1..args.rounds {
            least = least.min(measure(&xtask, tree)?);
        }
        costs.push(least);
    }
    let alike = format!("that each define {SIMILAR_NAMES} like-named functions");
    let tables = [
        beside_ripgrep("Speed", "of real source code", &small, &costs[0], args.rounds),
        beside_ripgrep("Speed among similar names", &alike, &similar, &costs[1], args.rounds),
    ];
    Ok(tables.into_iter().chain(costs.get(2).map(|large| growth(&costs[0], large))).collect())
}

/// This program, as users get the libraries that it links.
fn release_xtask() -> Result<PathBuf> {
    if !cfg!(debug_assertions) {
        return Ok(env::current_exe()?);
    }
    cargo::build(Profile::Release, "xtask", "xtask")
}

/// One round. The contenders take turns, so that a busy moment does not fall on one alone.
fn measure(xtask: &Path, tree: &Tree) -> Result<Costs> {
    let probe = |job: Job| -> Result<Cost> {
        let mut command = Command::new(xtask);
        command.args(["bench", "speed", "--probe", &serde_json::to_string(&job)?]).arg(tree.root());
        Ok(serde_json::from_str(&process::output(&mut command)?)?)
    };
    let before = ripgrep_seconds(tree)?;
    Ok(Costs {
        small_check: probe(Job::Check { plan: tree.plan(FEW_NAMES) })?,
        large_check: probe(Job::Check { plan: tree.plan(MANY_NAMES) })?,
        search: probe(Job::Search { plan: tree.plan(FEW_NAMES), questions: tree.questions() })?,
        ripgrep_seconds: before.min(ripgrep_seconds(tree)?),
    })
}

fn ripgrep_seconds(tree: &Tree) -> Result<f64> {
    let start = Instant::now();
    let counts = process::output(
        Command::new("rg").args(["--no-config", "-c", tree.a_name()]).arg(tree.root()),
    )?;
    ensure!(!counts.is_empty(), "ripgrep found nothing");
    Ok(start.elapsed().as_secs_f64())
}

impl Costs {
    fn min(self, other: Self) -> Self {
        Self {
            ripgrep_seconds: self.ripgrep_seconds.min(other.ripgrep_seconds),
            small_check: self.small_check.min(other.small_check),
            large_check: self.large_check.min(other.large_check),
            search: self.search.min(other.search),
        }
    }

    /// Each time, with its name and the most that it may be in runs of ripgrep.
    fn times(&self) -> [(String, f64, f64); 4] {
        [
            (format!("check of {FEW_NAMES} names"), self.small_check.first_seconds, 3.0),
            (format!("check of {MANY_NAMES} names"), self.large_check.first_seconds, 3.0),
            ("first search".to_owned(), self.search.first_seconds, 15.0),
            ("later search".to_owned(), self.search.later_seconds, 1.0),
        ]
    }

    fn peaks(&self) -> [(&'static str, f64); 2] {
        [
            ("peak memory of a check", self.large_check.peak_bytes / 1e6),
            ("peak memory of searches", self.search.peak_bytes / 1e6),
        ]
    }
}

fn beside_ripgrep(title: &str, content: &str, tree: &Tree, costs: &Costs, rounds: u16) -> Table {
    let text_mb = (tree.bytes as f64 / 1e6).floor();
    let mut figures = vec![Figure::timed("rg -c", costs.ripgrep_seconds * 1e3, "ms")];
    figures.extend(costs.times().map(|(name, seconds, most)| {
        Figure::timed(name, seconds / costs.ripgrep_seconds, "x rg").target(..=most)
    }));
    figures
        .extend(costs.peaks().map(|(name, mb)| Figure::counted(name, mb, "MB").target(..text_mb)));
    Table {
        title: title.into(),
        method: format!(
            "{} files {content}, {text_mb} MB in the page cache; the least of {rounds} rounds, \
             each job in a new process. A check includes the related files, and half of its names \
             are absent. A later search is the median over different questions.",
            tree.files.len()
        ),
        figures,
    }
}

fn growth(small: &Costs, large: &Costs) -> Table {
    const MOST: f64 = 12.0;
    let mut figures =
        vec![Figure::timed("rg -c", large.ripgrep_seconds / small.ripgrep_seconds, "x")];
    for ((name, before, _), (_, after, _)) in small.times().into_iter().zip(large.times()) {
        figures.push(Figure::timed(name, after / before, "x").target(..=MOST));
    }
    for ((name, before), (_, after)) in small.peaks().into_iter().zip(large.peaks()) {
        figures.push(Figure::counted(name, after / before, "x").target(..=MOST));
    }
    let method = format!("The same jobs on {GROWTH} copies of that tree, against one copy.");
    Table { title: "Growth".into(), method, figures }
}
