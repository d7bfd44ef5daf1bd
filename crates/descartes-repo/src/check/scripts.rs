//! Weighs the package scripts, make targets and just recipes that a plan runs.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use descartes_core::evidence::{Reference, Search, Tally};
use descartes_plan::references::{Claim, Name, Reliance, Runner};
use rustc_hash::FxHashSet;

use super::findings::Findings;
use super::manifests::Manifests;
use crate::facts::Facts;
use crate::similar::{self, Likeness};

const RUNNERS: [Runner; 3] = [Runner::Package, Runner::Make, Runner::Just];

pub(super) struct Scripts<'a> {
    facts: Facts<'a>,
    /// Whatever the plan's prose creates, since "add `lint`" need not say "script".
    created: FxHashSet<&'a str>,
    /// The files that it changes.
    changed: FxHashSet<&'a str>,
    books: [OnceLock<Book<'a>>; 3],
}

/// The scripts of one runner.
struct Book<'a> {
    manifests: Manifests<'a>,
    /// Each script, with the file that has it.
    scripts: BTreeMap<String, &'a str>,
    /// Pattern rules and included files may give more.
    is_open: bool,
}

impl<'a> Scripts<'a> {
    pub(super) fn new(facts: Facts<'a>) -> Self {
        let created = facts.plan.claims.iter().filter(|it| it.is_created || it.may_be_created);
        let created = created.filter_map(|claim| match &claim.name {
            Name::Script(_, word) | Name::Symbol { word, .. } => Some(word.as_str()),
            _ => None,
        });
        let changed = facts.plan.paths().filter(|(it, _)| it.is_changed || it.may_be_created);
        let changed = changed.filter_map(|(_, path)| facts.layout.locate(path));
        Self {
            facts,
            created: created.collect(),
            changed: changed.collect(),
            books: Default::default(),
        }
    }

    pub(super) fn judge(&self, claim: &Claim, runner: Runner, word: &str) -> Option<Reference> {
        let Facts { layout, survey, plan, .. } = self.facts;
        let books = RUNNERS
            .iter()
            .zip(&self.books)
            .filter(|(own, _)| runner == **own || runner == Runner::Any);
        let books: Vec<_> = books
            .map(|(&runner, book)| (runner, book.get_or_init(|| Book::read(self.facts, runner))))
            .collect();
        if let Some(file) = books.iter().find_map(|(_, book)| book.scripts.get(word)) {
            return Some(claim.found(format!("defined in {file}")));
        }
        if self.created.contains(word) || plan.keys.contains(word) || plan.added.contains(word) {
            return Some(claim.planned());
        }
        let trace = survey.trace(word);
        if let Some(place) = if runner == Runner::Any { trace.best() } else { trace.in_context() } {
            return Some(claim.found(place.describe()));
        }
        if runner == Runner::Any && !layout.with_stem(word).is_empty() {
            return None;
        }
        let books: Vec<_> =
            books.into_iter().filter(|(_, book)| !book.manifests.files.is_empty()).collect();
        let names = books.iter().flat_map(|(_, book)| book.scripts.keys().map(String::as_str));
        let (suggestion, likeness) =
            similar::likest(word, names.take(500).map(|name| (name, name))).unzip();
        let suggestion = suggestion.map(str::to_owned);
        // A plan that changes the file of scripts need not spell out each that it adds.
        let is_changed = |(_, book): &(_, &Book<'_>)| {
            book.manifests.files.iter().any(|(path, _)| self.changed.contains(path))
        };
        let is_relied_on = match likeness {
            Some(Likeness::Close) => claim.reliance >= Reliance::Leans,
            _ => claim.reliance >= Reliance::Calls && !books.iter().any(is_changed),
        };
        Some(match books[..] {
            [] => claim.unsure("no file here defines scripts of this kind", None),
            [(runner, book)] if is_relied_on && !book.is_open => {
                claim.missing("no such script or target", suggestion, book.proof(runner, word))
            }
            _ => claim.unsure("not among the scripts and targets", suggestion),
        })
    }
}

impl<'a> Book<'a> {
    fn read(facts: Facts<'a>, runner: Runner) -> Self {
        let glob = match runner {
            Runner::Package | Runner::Any => "package.json",
            Runner::Make => "{Makefile,makefile,GNUmakefile,*.mk}",
            Runner::Just => "{justfile,Justfile,.justfile,*.just}",
        };
        let manifests = Manifests::read(facts.layout, glob);
        let (mut scripts, mut is_open) = (BTreeMap::new(), false);
        for (path, text) in &manifests.files {
            let names = match runner {
                Runner::Package | Runner::Any => package_scripts(text),
                Runner::Make | Runner::Just => Some(targets(text, runner)),
            };
            is_open |= names.is_none() || (runner != Runner::Package && text.lines().any(opens_up));
            for name in names.into_iter().flatten() {
                scripts.entry(name).or_insert(*path);
            }
        }
        Self { manifests, scripts, is_open }
    }

    fn proof(&self, runner: Runner, word: &str) -> Option<(Search, Tally)> {
        let defining =
            if runner == Runner::Package { format!("\"{word}\"") } else { format!("{word}:") };
        self.manifests.proof(word).or_else(|| self.manifests.proof(&defining))
    }
}

fn package_scripts(text: &str) -> Option<Vec<String>> {
    let package: serde_json::Value = serde_json::from_str(text).ok()?;
    let scripts = package["scripts"].as_object();
    Some(scripts.map(|scripts| scripts.keys().cloned().collect()).unwrap_or_default())
}

fn targets(text: &str, runner: Runner) -> Vec<String> {
    let rules = text.lines().filter(|line| !line.starts_with([' ', '\t', '#', '.']));
    let heads = rules.filter_map(|line| match line.strip_prefix("alias ") {
        Some(alias) => alias.split(":=").next(),
        None => {
            line.split_once(':').filter(|(_, rest)| !rest.starts_with('=')).map(|(head, _)| head)
        }
    });
    // A rule of make may have several targets. What follows a recipe's name are its parameters.
    let most = if runner == Runner::Make { usize::MAX } else { 1 };
    heads
        .flat_map(|head| head.trim_start_matches('@').split_whitespace().take(most))
        .map(str::to_owned)
        .collect()
}

/// Whether a line may bring in targets that no line spells out.
fn opens_up(line: &str) -> bool {
    let head = line.split_once(':').map_or("", |(head, _)| head);
    let is_rule = !line.starts_with(['\t', ' ', '#']) && !head.contains('=');
    ["include ", "-include ", "import ", "mod ", "$(eval", "$(foreach", ".DEFAULT:"]
        .iter()
        .any(|start| line.starts_with(start))
        || (is_rule && head.contains('%') && !head.contains('.'))
        || (is_rule && head.starts_with("$(") && head.ends_with("S)"))
}
