//! The searches that show a name absent, as a count would repeat them.

use std::collections::BTreeSet;

use descartes_core::evidence::{ReferenceKind as Kind, Search, Tally};

use super::Survey;
use super::scan::{Edges, Sightings};
use crate::files::{Listing, Skip, enter_read};
use crate::{ReadError, spelling};

impl Survey<'_> {
    /// A search that finds nothing, for a literal that no code has as a whole word.
    ///
    /// A count matches inside longer names and in prose too. So the search takes in the character
    /// beside the name, or only the source files, where it must.
    pub(crate) fn proof(&self, literal: &str, kind: Kind) -> Option<(Search, Tally)> {
        let is_function = kind == Kind::Function;
        let trace = &self.traces[*self.indexes.get(literal)?];
        if !trace.places.is_empty() {
            return None;
        }
        let unseen = |edges: Option<Edges>| match edges {
            None => literal.to_owned(),
            Some(edges) if is_function && !edges.bracket_after => format!("{literal}("),
            Some(edges) if !edges.space_before => format!(" {literal}"),
            Some(edges) if !edges.space_after => format!("{literal} "),
            Some(_) => format!(" {literal}{}", if is_function { '(' } else { ' ' }),
        };
        // An unread page or image cannot define a function, though an unread setting may be a key.
        let is_code = matches!(kind, Kind::Function | Kind::Type | Kind::Symbol);
        let has_gap = !self.everything.is_complete();
        let takes_all =
            if has_gap { !is_code || self.sources.is_none() } else { trace.docs.is_none() };
        if takes_all {
            return Some((Search::lines(unseen(trace.anywhere), None), self.everything.clone()));
        }
        let (glob, tally) = self.sources.clone()?;
        Some((Search::lines(unseen(trace.in_code), Some(glob)), tally))
    }
}

/// What a count over the files that `covers` accepts would search and leave out.
pub(super) fn coverage(
    listing: &Listing,
    scans: &[Result<Sightings, ReadError>],
    covers: impl Fn(&str) -> bool,
) -> Tally {
    let mut tally = Tally::default();
    for (file, scan) in listing.files.iter().zip(scans).filter(|(file, _)| covers(&file.path)) {
        enter_read(&file.path, scan, &mut tally);
    }
    for skipped in
        listing.skipped.iter().filter(|skipped| skipped.is_folder || covers(&skipped.path))
    {
        match &skipped.why {
            Skip::Alias(target) if covers(&skipped.path) && !covers(target) => tally.unread += 1,
            _ => skipped.enter_in(&mut tally),
        }
    }
    tally
}

pub(super) fn source_scope(
    listing: &Listing,
    scans: &[Result<Sightings, ReadError>],
) -> Option<(String, Tally)> {
    let gaps = listing.skipped.iter().filter(|skipped| skipped.why.gap().is_some());
    let paths = listing.files.iter().map(|file| &file.path).chain(gaps.map(|gap| &gap.path));
    let extensions = paths.map(|path| spelling::extension(path));
    let extensions: BTreeSet<_> =
        extensions.filter(|extension| spelling::is_source_extension(extension)).collect();
    let tally = coverage(listing, scans, |path| extensions.contains(spelling::extension(path)));
    let glob = format!("*.{{{}}}", Vec::from_iter(extensions).join(","));
    tally.is_complete().then_some((glob, tally))
}
