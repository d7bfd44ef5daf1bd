//! The receipts of a run, or of a record, that no longer hold.

use std::collections::HashSet;
use std::path::PathBuf;

use descartes_core::{Lapse, Receipt};

use crate::Error;
use crate::record::is_verifiable_in_record;
use crate::run::{Kept, RunSources, View};
use crate::services::Services;
use crate::store::Store;

impl View {
    /// Today's evidence, less the plan's files and those that it has `moved` to.
    pub(crate) fn sources(
        &self,
        services: &Services,
        moved: &[PathBuf],
    ) -> Result<RunSources, Error> {
        let (root, plan_files) = (self.root.as_deref(), [self.plan_paths.files(), moved].concat());
        match &self.kept {
            Kept::InStore => services.run_sources(Some(&self.id), root, &plan_files),
            Kept::InRecord { added, .. } => {
                let sources = services.sources(root, added, String::new(), &plan_files)?;
                Ok(RunSources::new(None, sources))
            }
        }
    }

    pub(crate) fn lapses_in(
        &self,
        sources: &RunSources,
        store: &Store,
    ) -> Result<Vec<Lapse>, Error> {
        let mut lapses = sources.lapses(store, &self.report)?;
        if self.is_record() {
            let verifiable = self.report.receipts().filter(|it| is_verifiable_in_record(it));
            let verifiable: HashSet<_> = verifiable.map(Receipt::location).collect();
            lapses.retain(|lapse| verifiable.contains(&lapse.location));
        }
        Ok(lapses)
    }
}
