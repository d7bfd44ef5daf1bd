//! Collects the real names that an absent one may be a slip for.

use std::cmp::Reverse;

use descartes_core::evidence::ReferenceKind as Kind;
use descartes_plan::references::Claim;
use descartes_syntax::{DefinitionKind, guess};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::facts::Facts;
use crate::files::File;
use crate::similar::Lexicon;
use crate::spelling::{is_prose, is_source, parent};
use crate::survey::Scanner;

/// How much of a large tree is read again, nearest to the plan first. A slip for a name in the rest
/// gets no suggestion.
const MOST_BYTES: u64 = 4 << 20;
/// Between batches the lexicon is filled, so that the next can pass over what it has no room for.
const BATCH_FILES: usize = 256;

/// A name in the code.
pub(super) struct Kin<'a> {
    pub(super) name: String,
    pub(super) source: &'a str,
    pub(super) is_function: bool,
}

impl AsRef<str> for Kin<'_> {
    fn as_ref(&self) -> &str {
        &self.name
    }
}

pub(super) fn of<'a>(facts: Facts<'a>, absent: &[(&Claim, &str)]) -> Lexicon<Kin<'a>> {
    let mut lexicon = Lexicon::for_names(absent.iter().map(|&(_, word)| word));
    let Some(tree) = facts.layout.tree.filter(|_| !absent.is_empty()) else { return lexicon };
    let probes: Vec<_> = absent.iter().flat_map(|&(claim, word)| probes(claim, word)).collect();
    let scanner = Scanner::new(&probes).ok().filter(|_| !probes.is_empty());
    for batch in nearest_files(facts, scanner.is_some()).chunks(BATCH_FILES) {
        let found = batch.par_iter().flat_map_iter(|&file| {
            let text = tree.text(file).unwrap_or_default();
            let probed = scanner.iter().flat_map(|scanner| scanner.words_around(&text));
            let names = defined(facts, file, &text, |name| lexicon.has_room_for(name))
                .chain(probed.map(|name| (name, false)));
            let names = names.filter(|(name, _)| lexicon.has_room_for(name));
            let kin = |(name, is_function): (&str, _)| Kin {
                name: name.to_owned(),
                source: &file.path,
                is_function,
            };
            names.map(kin).collect::<Vec<_>>()
        });
        let found: Vec<_> = found.collect();
        lexicon = lexicon.with(found);
    }
    lexicon
}

fn nearest_files(facts: Facts<'_>, takes_data: bool) -> Vec<&File> {
    let named = facts.named_files();
    let symbols = facts.plan.claims.iter().filter_map(super::word_of);
    let homes = symbols.filter_map(|word| facts.survey.trace(word).definitions().next());
    let folders: FxHashSet<_> =
        named.iter().copied().chain(homes.map(|it| it.source)).map(parent).collect();
    let files = facts.layout.listing.files.iter();
    let mut files: Vec<_> = files
        .filter(|file| is_source(&file.path) || (takes_data && !is_prose(&file.path)))
        .collect();
    files.sort_by_cached_key(|file| {
        let path = file.path.as_str();
        Reverse((named.contains(path), is_source(path), folders.contains(parent(path))))
    });
    let mut room = MOST_BYTES;
    files.retain(|file| room.checked_sub(file.stamp.len).map(|left| room = left).is_some());
    files
}

/// The names that a file defines, and whether each is a function's.
fn defined<'t>(
    facts: Facts<'t>,
    file: &File,
    text: &'t str,
    is_wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (&'t str, bool)> {
    let parsed = facts.survey.parsed(&file.path);
    let known = parsed.into_iter().flat_map(|parsed| parsed.outline.definitions());
    let lines = if parsed.is_none() && is_source(&file.path) { text } else { "" };
    let guessed = guess::declarations(lines).filter(move |(name, _)| is_wanted(name));
    let guessed = guessed.map(|(name, line)| (name, guess::is_function(line, name)));
    known.map(|it| (it.name.as_str(), it.kind == DefinitionKind::Function)).chain(guessed)
}

/// The two ends of a name whose kin no definition would turn up.
fn probes(claim: &Claim, word: &str) -> Vec<String> {
    const SHORTEST: usize = 4;
    const LONGEST: usize = 6;
    let is_undeclared =
        matches!(claim.kind, Kind::Flag | Kind::ConfigKey | Kind::EnvVar | Kind::Constant);
    if !is_undeclared || claim.is_created || !word.is_ascii() {
        return Vec::new();
    }
    let forms = match claim.kind {
        Kind::Flag => vec![format!("--{word}"), word.to_owned(), word.replace('-', "_")],
        _ => vec![word.to_owned()],
    };
    let ends = |form: &String| {
        // One slip cannot spoil both halves.
        let len = (form.len() / 2).clamp(SHORTEST, LONGEST);
        let last = form.len().checked_sub(len)?;
        Some([form[..len].to_owned(), form[last..].to_owned()])
    };
    forms.iter().filter(|form| form.len() >= LONGEST).filter_map(ends).flatten().collect()
}
