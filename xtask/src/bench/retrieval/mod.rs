//! Ranked search on real issues: are the files that the fix changed among the first returned?

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use descartes_core::evidence::{Evidence, PlanFilter, Realm, Topic};
use descartes_repo::{Repository, Sources, UserPaths};
use serde::Deserialize;

use super::table::{Figure, Table};
use crate::text::json_lines;

/// The default limit of `descartes search`.
const PASSAGES: usize = 10;
/// Each `k`, and the least Acc@k wanted.
const TARGETS: [(usize, f64); 3] = [(1, 52.0), (3, 74.0), (5, 82.0)];

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file of JSON lines, each with `id`, `issue`, `wheel` and `gold_in_wheel`
    issues: PathBuf,
    /// A folder with each wheel unpacked, or its project checked out, under its name less `.whl`
    trees: PathBuf,
    /// Print each issue's rank and first file on standard error
    #[arg(long)]
    each: bool,
}

#[derive(Deserialize)]
struct Issue {
    id: String,
    issue: String,
    wheel: String,
    gold_in_wheel: Vec<String>,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    let issues: Vec<Issue> = json_lines(&args.issues)?;
    let mut by_tree = BTreeMap::<_, Vec<_>>::new();
    for (at, issue) in issues.iter().enumerate() {
        by_tree.entry(issue.wheel.trim_end_matches(".whl")).or_default().push((at, issue));
    }
    let mut ranks = vec![None; issues.len()];
    for (tree, issues) in by_tree {
        let sources = Sources::new(Some(Repository::open_with(
            &args.trees.join(tree),
            UserPaths::default(),
        )?));
        for (at, issue) in issues {
            let files = ranked_files(&sources, &issue.issue)?;
            ranks[at] = rank(&files, &issue.gold_in_wheel);
            if args.each {
                let rank = ranks[at].map_or("-".to_owned(), |rank| rank.to_string());
                eprintln!("{}\t{rank}\t{:?}\t{:?}", issue.id, issue.gold_in_wheel, files.first());
            }
        }
    }

    let figures = TARGETS.map(|(k, least)| {
        Figure::counted(format!("Acc@{k}"), accuracy(&ranks, k), "%").target(least..)
    });
    Ok(vec![Table {
        title: "Retrieval".into(),
        method: format!(
            "{} issues, each as one query for {PASSAGES} passages. Acc@k is the share whose changed \
             files are all among the first k files.",
            issues.len()
        ),
        figures: figures.into(),
    }])
}

/// The distinct files of the passages found, best first.
fn ranked_files(sources: &Sources, query: &str) -> Result<Vec<String>> {
    let topic = Topic::new(Realm::Code, query, PASSAGES);
    let mut files = Vec::new();
    for passage in sources.gather(&topic, &PlanFilter::default())?.passages {
        if !files.contains(&passage.source) {
            files.push(passage.source);
        }
    }
    Ok(files)
}

/// How many of `files` it takes to have all of `gold`. A checkout may keep a package under `src`.
fn rank(files: &[String], gold: &[String]) -> Option<usize> {
    gold.iter().try_fold(0, |worst, gold| {
        let is_gold = |file: &String| file == gold || file.strip_prefix("src/") == Some(gold);
        Some(worst.max(files.iter().position(is_gold)? + 1))
    })
}

fn accuracy(ranks: &[Option<usize>], k: usize) -> f64 {
    let hits = ranks.iter().flatten().filter(|&&rank| rank <= k).count();
    100.0 * hits as f64 / ranks.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_issue_counts_only_once_all_its_files_are_found() {
        let files = ["tests/a.py", "src/a.py", "b.py"].map(String::from);
        let rank_of = |gold: [&str; 2]| rank(&files, &gold.map(String::from));
        let ranks = [rank_of(["b.py", "a.py"]), rank_of(["a.py", "c.py"])];
        assert_eq!(ranks, [Some(3), None]);
        assert_eq!([accuracy(&ranks, 2), accuracy(&ranks, 3)], [0.0, 50.0]);
    }
}
