//! The evidence for a run.

use descartes_core::{Lapse, Report};
use descartes_repo::Sources;
use parking_lot::Mutex;

use super::contexts::added_contexts;
use crate::store::Store;
use crate::{Error, RunId};

/// A run's evidence, which any process may add to while the run goes on. Its methods block.
pub(crate) struct RunSources {
    run: Option<RunId>,
    first: Sources,
    /// The evidence as each added context left it, and how far the log has been read for those.
    later: Mutex<(Vec<Sources>, u32)>,
}

impl RunSources {
    pub(crate) fn new(run: Option<&RunId>, first: Sources) -> Self {
        Self { run: run.cloned(), first, later: Mutex::default() }
    }

    pub(crate) fn latest(&self, store: &Store) -> Result<Sources, Error> {
        Ok(self.later(store)?.pop().unwrap_or_else(|| self.first.clone()))
    }

    /// The receipts that no longer hold. A count says nothing of a context that came after it, so
    /// one that holds on the contexts of some earlier moment has not lapsed.
    pub(crate) fn lapses(&self, store: &Store, report: &Report) -> Result<Vec<Lapse>, Error> {
        let later = self.later(store)?;
        let mut moments = later.iter().rev().chain([&self.first]);
        let mut lapses = moments.next().map(|now| report.recheck(now)).unwrap_or_default();
        for earlier in moments {
            if lapses.is_empty() {
                break;
            }
            let then = report.recheck(earlier);
            lapses.retain(|lapse| then.iter().any(|other| is_same_receipt(lapse, other)));
        }
        Ok(lapses)
    }

    fn later(&self, store: &Store) -> Result<Vec<Sources>, Error> {
        let (later, read) = &mut *self.later.lock();
        if let Some(run) = &self.run {
            let contexts;
            (contexts, *read) = added_contexts(store, run, *read)?;
            for added in contexts {
                let before = later.last().unwrap_or(&self.first).clone();
                later.push(before.with_named_context(&added.name, added.text));
            }
        }
        Ok(later.clone())
    }
}

fn is_same_receipt(one: &Lapse, other: &Lapse) -> bool {
    (one.id, &one.part, &one.location) == (other.id, &other.part, &other.location)
}
