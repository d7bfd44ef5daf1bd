//! Gives one finding to a name that a plan writes in several ways.

use std::cmp::Reverse;

use descartes_core::evidence::{Presence, Reference};
use descartes_plan::references::{Claim, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::spelling::endings;

/// Keeps the gravest finding of each name, and of those the most fully written.
pub(super) fn merge(judged: Vec<(&Claim, Reference)>) -> Vec<Reference> {
    let mut judged: Vec<_> = judged.into_iter().enumerate().collect();
    judged.sort_by_key(|(_, (claim, finding))| Reverse((gravity(finding), parts(&claim.name))));
    let mut words = FxHashSet::default();
    let mut paths = FxHashMap::default();
    judged.retain(|(_, (claim, finding))| match &claim.name {
        // Another reason shows that it is another thing, or another fault.
        Name::Symbol { word, .. } => {
            words.insert((word, finding.why.split(';').next().map(str::to_owned)))
        }
        Name::Path(path) if paths.get(path.as_str()) == Some(&finding.why) => false,
        Name::Path(path) => {
            paths.extend(endings(path).map(|ending| (ending, finding.why.clone())));
            true
        }
        _ => true,
    });
    judged.sort_by_key(|&(order, _)| order);
    judged.into_iter().map(|(_, (_, finding))| finding).collect()
}

fn gravity(finding: &Reference) -> u8 {
    match finding.status {
        Presence::Missing => 2,
        Presence::Unsure => 1,
        _ => 0,
    }
}

fn parts(name: &Name) -> usize {
    match name {
        Name::Symbol { owners, .. } => owners.len(),
        Name::Path(path) => path.matches('/').count(),
        _ => 0,
    }
}
