//! What the scan looks for, given a plan.

use descartes_core::evidence::ReferenceKind as Kind;
use descartes_plan::references::{Claim, Name, Plan, Reliance, is_file_name};
use rustc_hash::FxHashSet;

use crate::spelling::{self, file_name, is_source};

/// The literals by which the plan's claims are weighed.
pub(crate) fn of_claims(plan: &Plan) -> FxHashSet<String> {
    let mut literals = FxHashSet::default();
    for claim in &plan.claims {
        match &claim.name {
            Name::Path(_) if claim.reliance == Reliance::Incidental => {}
            Name::Path(path) => _ = literals.insert(of_path(path).to_owned()),
            Name::Symbol { owners, word } => {
                literals.extend(spellings(claim.kind, word));
                literals.extend(fields(claim.kind, word));
                literals.extend(seeds(claim, word));
                if let Some(owner) = owners.last() {
                    literals.extend([format!("{owner}.{word}"), format!("{owner}::{word}")]);
                    if !is_any_variable(owner) {
                        literals.insert(owner.clone());
                    }
                }
            }
            Name::Flag(word) => literals.extend(spellings(claim.kind, word)),
            Name::Script(_, word) | Name::Dependency { package: word, .. } => {
                _ = literals.insert(word.clone())
            }
        }
    }
    literals.retain(|literal| literal.len() >= 2);
    literals
}

/// A short word before a dot, such as `e` or `db`, stands for any variable.
pub(crate) fn is_any_variable(owner: &str) -> bool {
    owner.len() < if owner.starts_with(char::is_uppercase) { 2 } else { 3 }
}

/// What to look for in code, to tell a file that the program makes when it runs.
pub(crate) fn of_path(path: &str) -> &str {
    if is_file_name(path) && !is_source(path) { file_name(path) } else { path }
}

/// Libraries derive flags, keys and variables from the names of fields.
pub(crate) fn spellings(kind: Kind, word: &str) -> Vec<String> {
    let mut spellings = vec![word.to_owned()];
    let words = spelling::words(word);
    if matches!(kind, Kind::Flag | Kind::ConfigKey | Kind::EnvVar) && words.len() > 1 {
        spellings.extend(styles(&words));
    }
    if kind == Kind::Flag {
        spellings
            .extend(word.strip_prefix("no-").filter(|rest| rest.contains('-')).map(str::to_owned));
    }
    spellings
}

/// `dry_run`, `dryRun` and `DryRun`.
pub(crate) fn styles(words: &[String]) -> [String; 3] {
    let capitalised = |word: &String| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + rest
    };
    let (first, rest) = words.split_at(words.len().min(1));
    let camel = first.iter().cloned().chain(rest.iter().map(capitalised));
    [words.join("_"), camel.collect(), words.iter().map(capitalised).collect()]
}

/// The settings field that a name in capitals may fill: by all of it, and then without a prefix.
pub(crate) fn fields(kind: Kind, word: &str) -> Vec<String> {
    if !matches!(kind, Kind::Constant | Kind::EnvVar) || word.contains(char::is_lowercase) {
        return Vec::new();
    }
    let whole = word.to_lowercase();
    let unprefixed = whole.split_once('_').map(|(_, rest)| rest).filter(|rest| rest.contains('_'));
    [whole.as_str()].into_iter().chain(unprefixed).map(str::to_owned).collect()
}

/// The fields and types from which a framework would generate this name.
pub(crate) fn seeds(claim: &Claim, word: &str) -> Vec<String> {
    let words = spelling::words(word);
    let (start, end) = match &Vec::from_iter(words.iter().map(String::as_str))[..] {
        _ if claim.reliance < Reliance::Named => return Vec::new(),
        ["get", _, .., "display"]
        | ["use", _, .., "query" | "mutation"]
        | ["new" | "register", _, .., "client" | "server"] => (1, 1),
        [_, "by", _, ..] => (2, 0),
        ["get" | "set" | "is" | "has" | "with", _, ..] => (1, 0),
        [_, .., "builder" | "stub" | "servicer" | "set"] => (0, 1),
        _ => return Vec::new(),
    };
    styles(&words[start..words.len() - end]).into()
}
