//! Parses the files that decide what a name is, and puts what they say in place of the guesses.

use descartes_plan::references::{Name, Plan, Reliance};
use descartes_syntax::{Definition, Language, Outline};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::needles::seeds;
use super::{Place, Survey};
use crate::files::{File, Tree};
use crate::layout::Layout;

/// A name that more files have is surely in the code of one.
const FEW_FILES: usize = 3;

pub(crate) struct Parsed {
    pub(crate) text: String,
    pub(crate) outline: Outline,
}

/// Why a file is worth parsing, the most pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// It may be all that vouches for a name, in a comment or a string.
    Vouches,
    /// It tells whose member a name is, or whether it is where the plan says.
    Resolves,
    /// It seems to define a name that few other files have.
    Confirms,
}

impl Need {
    /// How much may be parsed before the guesses have to do. A core parses about 7 MB a second.
    fn most_bytes(self) -> u64 {
        match self {
            Self::Resolves => 768 << 10,
            // Here the guess is seldom wrong, and never blocks a plan.
            Self::Vouches | Self::Confirms => 128 << 10,
        }
    }
}

impl<'a> Survey<'a> {
    /// What is parsed depends on the plan's claims alone, and not on what else was scanned for.
    pub(crate) fn parse_for(&mut self, plan: &Plan, layout: &Layout<'a>) {
        let Some(tree) = layout.tree else { return };
        let mut wanted = self.needs(plan, layout);
        // Small files settle the most names for their cost.
        wanted.sort_by_key(|&(need, source)| (need, layout.file(source).map(|it| it.stamp.len)));
        let (mut seen, mut bytes) = (FxHashSet::default(), 0);
        let files = wanted.into_iter().filter_map(|(need, source)| {
            let (file, language) = (layout.file(source)?, Language::of_path(source)?);
            (bytes + file.stamp.len <= need.most_bytes() && seen.insert(source)).then(|| {
                bytes += file.stamp.len;
                (file, language)
            })
        });
        self.parse(tree, files.collect());
    }

    fn needs(&self, plan: &Plan, layout: &Layout<'a>) -> Vec<(Need, &'a str)> {
        let mut needs = Vec::new();
        for claim in plan.claims.iter().filter(|claim| claim.reliance > Reliance::Incidental) {
            let Name::Symbol { owners, word } = &claim.name else { continue };
            let trace = self.trace(word);
            let mut note = |need, places: &mut dyn Iterator<Item = Place<'a>>| {
                needs.extend(places.take(FEW_FILES).map(|place| (need, place.source)));
            };
            if trace.definitions().next().is_none() && trace.places.len() <= FEW_FILES {
                note(Need::Vouches, &mut trace.places.iter().copied());
            }
            if let Some(owner) = owners.last().map(|owner| self.trace(owner)) {
                note(Need::Resolves, &mut owner.definitions());
                note(Need::Resolves, &mut trace.definitions());
                let mut beside = trace.code().filter(|it| owner.within(it.source).is_some());
                note(Need::Resolves, &mut beside);
            }
            let placed = claim.placement.as_ref().and_then(|it| layout.only_file(&it.file));
            note(Need::Resolves, &mut placed.and_then(|file| trace.within(file)).into_iter());
            if trace.code().nth(FEW_FILES).is_none() {
                note(Need::Confirms, &mut trace.definitions());
            }
            if trace.places.is_empty() {
                for seed in seeds(claim, word) {
                    note(Need::Resolves, &mut self.trace(&seed).code());
                }
            }
        }
        needs
    }

    fn parse(&mut self, tree: Tree<'_>, files: Vec<(&'a File, Language)>) {
        let read = files.into_par_iter().with_max_len(1).filter_map(|(file, language)| {
            let text = tree.text(file).ok()?;
            let outline = Outline::of(language, &text);
            let sightings = self.scanner.scan(&text, outline.as_ref().ok());
            Some((file.path.as_str(), sightings, outline.map(|outline| Parsed { text, outline })))
        });
        for (source, sightings, parsed) in read.collect::<Vec<_>>() {
            for (literal, sighting) in sightings {
                let trace = &mut self.traces[literal];
                if let Some((at, place)) = trace.index_of(source).zip(Place::of(source, sighting)) {
                    trace.places[at] = Place { unparsed: parsed.as_ref().err().copied(), ..place };
                }
            }
            self.parsed.extend(parsed.map(|parsed| (source, parsed)));
        }
    }

    pub(crate) fn parsed(&self, source: &str) -> Option<&Parsed> {
        self.parsed.get(source)
    }

    /// The definitions of `word` in the files that were parsed.
    pub(crate) fn definitions(&self, word: &str) -> impl Iterator<Item = (Place<'a>, &Definition)> {
        self.trace(word).definitions().flat_map(move |place| {
            let parsed = self.parsed(place.source).into_iter();
            let definitions = parsed.flat_map(move |parsed| parsed.outline.named(word));
            definitions.map(move |it| (Place { line: it.line, ..place }, it))
        })
    }
}
