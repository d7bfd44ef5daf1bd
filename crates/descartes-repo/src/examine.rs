//! The questions about a whole plan. Each takes one scan of the tree, however many are asked at once.

use std::thread;

use descartes_core::Failure;
use descartes_core::evidence::{Gathered, Reference, Related, Tally};

use crate::check::check;
use crate::facts::{Facts, Inputs};
use crate::files::{Listing, WITHOUT_GIT};
use crate::git::{self, NoAnswer};
use crate::{named_code, related};

/// What [`Sources::examine`](crate::Sources::examine) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Examined {
    /// What [`check`](descartes_core::evidence::Evidence::check) returns.
    pub references: Vec<Reference>,
    /// What [`related`](descartes_core::evidence::Evidence::related) returns, if it was asked for.
    pub related: Related,
    /// How many files there are to search, and how many were left out or could not be read.
    pub files: Tally,
}

pub(crate) fn references(inputs: Inputs<'_>) -> Result<Examined, Failure> {
    inputs.with_facts(|_| Vec::new(), |facts| examined(facts, (check(facts), Related::default())))
}

pub(crate) fn references_and_related(inputs: Inputs<'_>) -> Result<Examined, Failure> {
    with_related(inputs, |facts, related| examined(facts, rayon::join(|| check(facts), related)))
}

pub(crate) fn related(inputs: Inputs<'_>) -> Result<Related, Failure> {
    with_related(inputs, |_, related| related())
}

pub(crate) fn named_code(inputs: Inputs<'_>, most_bytes: usize) -> Result<Gathered, Failure> {
    with_related(inputs, |facts, related| {
        named_code::named_code(facts, &related().files, most_bytes)
    })
}

/// Counts what is listed, since a plan that names nothing has no file read.
fn examined(facts: Facts<'_>, (references, related): (Vec<Reference>, Related)) -> Examined {
    let Listing { files: listed, skipped, lacks_git } = facts.layout.listing;
    let mut files = facts.survey.coverage().clone();
    if *lacks_git {
        files.name_gap("", WITHOUT_GIT);
    }
    files.searched = listed.len();
    files.excluded = skipped.iter().filter(|skipped| skipped.why.gap().is_none()).count();
    Examined { references, related, files }
}

/// Git reads the history while the tree is scanned.
fn with_related<T>(
    inputs: Inputs<'_>,
    conclude: impl FnOnce(Facts<'_>, &(dyn Fn() -> Related + Sync)) -> T,
) -> Result<T, Failure> {
    thread::scope(|scope| {
        let read = || git::history(inputs.project.ok_or(NoAnswer::NoRepository)?.tree.root);
        let reading = thread::Builder::new().spawn_scoped(scope, read);
        inputs.with_facts(related::literals, |facts| {
            let history = reading.ok().and_then(|thread| thread.join().ok());
            let history = history.unwrap_or(Err(NoAnswer::Unreadable));
            conclude(facts, &|| related::related(facts, &history))
        })
    })
}
