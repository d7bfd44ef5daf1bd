//! `search`: the evidence that a doubt would get.

use std::path::Path;

use descartes_core::evidence::{Evidence, Gathered, Passage, PlanFilter, Realm, Topic};
use descartes_core::limits;
use descartes_repo::Sources;

use crate::types::caller::Reach;
use crate::workspace::Workspace;
use crate::{Descartes, Error};

/// What [`Descartes::search`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SearchResult {
    /// Best first. Each `source` is a path from the root.
    pub hits: Vec<Passage>,
    /// The places searched, in words. Empty if the repository has nothing to search.
    pub searched: Vec<String>,
    /// What could not be searched, and settings that were not used.
    pub warnings: Vec<String>,
}

impl Descartes {
    /// Ranks the repository's passages for `query`, and returns at most `limit`. This is the user's
    /// own command, so `root` may name any project; `None` is `DESCARTES_ROOT`.
    ///
    /// # Errors
    /// A query that is blank or too large, a limit of zero, or no repository to search.
    pub async fn search(
        &self,
        query: &str,
        root: Option<&Path>,
        limit: usize,
    ) -> Result<SearchResult, Error> {
        if query.trim().is_empty() {
            let problem = "is empty: pass a question, or a name to look for";
            return Err(Error::invalid("query", problem));
        }
        if query.len() > limits::PLAN_BYTES {
            return Err(Error::invalid("query", "is over the limit of 1 MiB: shorten it"));
        }
        if limit == 0 {
            return Err(Error::invalid("limit", "must be at least 1"));
        }
        let (topic, root) = (Topic::new(Realm::Code, query, limit), root.map(Path::to_path_buf));
        self.blocking(move |services| {
            let settings = &services.settings;
            let root = Workspace::required(settings, root.as_deref(), &Reach::Anywhere)?.root;
            let sources = Sources::new(Some(services.repository(&root)?));
            let found = sources.gather(&topic, &PlanFilter::default());
            let Gathered { passages, searched, mut warnings, .. } = found
                .and_then(|found| services.mask.keys_within(found))
                .map_err(|cause| Error::invalid("root", cause))?;
            warnings.extend(settings.warnings.iter().cloned());
            Ok(SearchResult { hits: passages, searched, warnings })
        })
        .await
    }
}
