//! The texts and counts that the program fetched in order to check citations.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use descartes_plan::masks::MASK;

use super::{MOST_CITATIONS, is_literal};
use crate::Failure;
use crate::evidence::{Document, PlanFilter, Query, Search, Tally};
use crate::proposal::Citation;
use crate::source::{PLAN, source_name};

#[derive(Default)]
pub(crate) struct Fetched {
    documents: BTreeMap<String, Result<Document, Failure>>,
    tallies: BTreeMap<Search, Result<Tally, Failure>>,
    /// Versions of the plan, whose names may be shown absent.
    pub(super) plans: Vec<Arc<str>>,
}

/// A lookup that a citation calls for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    Text(String),
    Count(Search),
}

impl From<Need> for Query {
    fn from(need: Need) -> Self {
        match need {
            Need::Text(source) => Self::Read(source),
            Need::Count(search) => Self::Count(search),
        }
    }
}

/// What must be fetched before these citations can be checked.
pub(crate) fn needs(citations: &[Citation]) -> impl Iterator<Item = Need> {
    citations.iter().take(MOST_CITATIONS).filter_map(|citation| match citation {
        Citation::Quote { source, .. } => Some(source_name(source))
            .filter(|name| *name != PLAN)
            .map(|name| Need::Text(name.into())),
        Citation::Count { search, within, .. } => (is_literal(search) && !search.contains(MASK))
            .then(|| Need::Count(Search::lines(search, within.clone()))),
    })
}

impl Fetched {
    /// Starts with the plan as it stands, which can be quoted, and as it was given.
    pub(crate) fn for_plan(current: &Arc<str>, given: &Arc<str>) -> Self {
        let documents = [(PLAN.to_owned(), Ok(Document::new(PLAN, &**current)))].into();
        Self { documents, tallies: BTreeMap::new(), plans: vec![current.clone(), given.clone()] }
    }

    /// Adds a source, less any copy of the plan within it.
    pub(crate) fn add_text(
        &mut self,
        source: String,
        mut document: Result<Document, Failure>,
        filter: &PlanFilter,
    ) {
        if let Ok(document) = &mut document
            && let Cow::Owned(without_plan) = filter.apply(&document.text)
        {
            document.text = without_plan;
        }
        self.documents.insert(source, document);
    }

    pub(crate) fn add_tally(&mut self, search: Search, tally: Result<Tally, Failure>) {
        self.tallies.insert(search, tally);
    }

    pub(crate) fn text(&self, source: &str) -> Result<&Document, Failure> {
        or_unfetched(self.documents.get(source))
    }

    /// The document that has this proper name, however it was cited.
    pub(super) fn named(&self, source: &str) -> Option<&Document> {
        self.documents.values().flatten().find(|document| document.source == source)
    }

    pub(super) fn tally(&self, search: &Search) -> Result<&Tally, Failure> {
        or_unfetched(self.tallies.get(search))
    }
}

fn or_unfetched<T>(reply: Option<&Result<T, Failure>>) -> Result<&T, Failure> {
    reply.ok_or_else(|| Failure::new("it was not fetched"))?.as_ref().map_err(Failure::clone)
}
