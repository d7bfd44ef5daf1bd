//! Where the repository and the context have a plan's names.
//!
//! One scan finds every name by word. Then the few files that decide what a name is are parsed.

mod finder;
pub(crate) mod needles;
mod parsed;
mod proof;
mod sampler;
mod scan;
mod trace;

use descartes_core::Failure;
use descartes_core::evidence::{CONTEXT, PlanFilter, Tally};
use descartes_syntax::Role;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use self::parsed::Parsed;
use self::scan::Sightings;
pub(crate) use self::scan::{Scanner, occurrences};
pub(crate) use self::trace::{Place, Trace};
use crate::ReadError;
use crate::files::{Listing, Tree};
use crate::spelling::is_prose;

pub(crate) struct Survey<'a> {
    /// Each literal's index in `traces`, which is also the scanner's.
    indexes: FxHashMap<String, usize>,
    traces: Vec<Trace<'a>>,
    nothing: Trace<'a>,
    scanner: Scanner,
    parsed: FxHashMap<&'a str, Parsed>,
    /// What a search of everything covers.
    everything: Tally,
    /// A glob for the source files, and what a search of them covers.
    sources: Option<(String, Tally)>,
}

impl<'a> Survey<'a> {
    pub(crate) fn take(
        tree: Option<Tree<'_>>,
        listing: &'a Listing,
        context: Option<&str>,
        filter: &PlanFilter,
        literals: Vec<String>,
    ) -> Result<Self, Failure> {
        let scanner = Scanner::new(&literals)
            .map_err(|error| Failure::new(format!("the plan has too many names: {error}")))?;
        let prose: Vec<_> = listing.files.par_iter().map(|file| is_prose(&file.path)).collect();
        let mut scans = Vec::new();
        if let Some(tree) = tree.filter(|_| !literals.is_empty()) {
            scans = tree.scan(&listing.files, |_, text| scanner.scan(text, None));
            // Blanking copies of the plan is dear, so it is done only to prose that could tip a finding.
            let is_in_code = in_code(&scans, &prose, literals.len());
            let tips = |sightings: &Sightings| sightings.iter().any(|&(at, _)| !is_in_code[at]);
            let files = scans.par_iter_mut().zip(&listing.files).zip(&prose);
            files.for_each(|((scan, file), is_prose)| {
                if *is_prose && scan.as_ref().is_ok_and(tips) {
                    *scan = tree.text(file).map(|text| scanner.scan(&filter.apply(&text), None));
                }
            });
        }

        let mut everything = proof::coverage(listing, &scans, |_| true);
        let sources = proof::source_scope(listing, &scans);
        let mut traces: Vec<Trace<'a>> = literals.iter().map(|_| Trace::default()).collect();
        for ((file, scan), is_prose) in listing.files.iter().zip(scans).zip(prose) {
            for (literal, sighting) in scan.into_iter().flatten() {
                traces[literal].add(&file.path, is_prose, sighting);
            }
        }
        if let Some(context) = context {
            // The context alone is an excerpt, and proves nothing absent.
            everything.searched += usize::from(everything.searched > 0);
            for (literal, mut sighting) in scanner.scan(&filter.apply(context), None) {
                // It may be a list or a heading that opens as a comment does.
                if let Some(best) = &mut sighting.best {
                    best.role = best.role.max(Role::Use);
                }
                traces[literal].add(CONTEXT, false, sighting);
            }
        }
        let indexes = literals.into_iter().zip(0..).collect();
        let (nothing, parsed) = Default::default();
        Ok(Self { indexes, traces, nothing, scanner, parsed, everything, sources })
    }

    pub(crate) fn trace(&self, literal: &str) -> &Trace<'a> {
        self.indexes.get(literal).map_or(&self.nothing, |&index| &self.traces[index])
    }

    /// How many times `text` has a literal as a whole word.
    pub(crate) fn counts_in(&self, text: &str) -> impl Fn(&str) -> usize {
        let counts: FxHashMap<_, _> = self.scanner.scan(text, None).into_iter().collect();
        move |literal| {
            self.indexes.get(literal).and_then(|at| counts.get(at)).map_or(0, |it| it.words)
        }
    }

    /// What a search of everything covers, and what it could not read.
    pub(crate) fn coverage(&self) -> &Tally {
        &self.everything
    }
}

/// Whether each literal is a whole word in a file that is not prose.
fn in_code(scans: &[Result<Sightings, ReadError>], prose: &[bool], literals: usize) -> Vec<bool> {
    let mut is_in_code = vec![false; literals];
    let code = scans.iter().zip(prose).filter(|(_, is_prose)| !**is_prose);
    for (literal, sighting) in code.flat_map(|(scan, _)| scan.iter().flatten()) {
        is_in_code[*literal] |= sighting.best.is_some();
    }
    is_in_code
}
