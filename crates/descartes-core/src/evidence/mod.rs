//! What an inquiry asks of the evidence, and an in-memory source that answers it.

mod corpus;
mod passage;
mod plan_filter;
mod reference;
mod related;

use std::sync::Arc;

pub use corpus::Corpus;
pub use passage::{Document, Gathered, Passage, Realm, Topic};
pub use plan_filter::PlanFilter;
pub use reference::{Presence, Reference, ReferenceKind};
pub use related::{Related, RelatedFile};

pub use crate::search::{Hit, Scope, Search, Tally, Target};
#[doc(hidden)]
pub use crate::source::source_name;
pub use crate::source::{CONTEXT, Origin};
use crate::{Failure, Memo, RequestId};

/// Where evidence comes from. The verifier trusts what this returns and nothing that a model says.
///
/// A plan is no evidence for itself, so a source passes each text through the [`PlanFilter`] that it
/// is given before it searches or quotes it.
#[expect(unused_variables, reason = "the defaults name what an implementation is given")]
pub trait Evidence {
    /// Looks up the paths and names that `plan` mentions. The default checks nothing.
    fn check(&self, plan: &str, filter: &PlanFilter) -> Result<Vec<Reference>, Failure> {
        Ok(Vec::new())
    }

    /// Finds the files that `plan` never mentions and probably has to change. The default finds none.
    fn related(&self, plan: &str, filter: &PlanFilter) -> Result<Related, Failure> {
        Ok(Related::default())
    }

    /// The code that a reader of `plan` should see first, within `most_bytes`: the whole
    /// definitions that it names, and the lines that tie related files to it. The default has none.
    fn named_code(
        &self,
        plan: &str,
        most_bytes: usize,
        filter: &PlanFilter,
    ) -> Result<Gathered, Failure> {
        Ok(Gathered::default())
    }

    /// Finds the passages that bear on a topic, best first.
    fn gather(&self, topic: &Topic, filter: &PlanFilter) -> Result<Gathered, Failure>;

    /// Returns the whole text of a cited source. The verifier applies the plan filter itself.
    /// A failure is shown to the model, so it should name the source.
    fn read(&self, source: &str) -> Result<Document, Failure>;

    /// Counts the lines, or paths, that hold a literal.
    fn count(&self, search: &Search, filter: &PlanFilter) -> Result<Tally, Failure>;

    /// The stored memos that have these keys. The default remembers nothing.
    fn recall(&self, keys: &[String]) -> Result<Vec<Memo>, Failure> {
        Ok(Vec::new())
    }

    /// The latest stored memos that are decisions, up to a few hundred. The default has none.
    fn decisions(&self) -> Result<Vec<Memo>, Failure> {
        Ok(Vec::new())
    }

    /// The stored memos, other than decisions, that [bear on](Memo::bearing_on) `plan`. Returning
    /// others too does no harm. The default has none, so a run carries nothing over from memory.
    fn findings(&self, plan: &str) -> Result<Vec<Memo>, Failure> {
        Ok(Vec::new())
    }
}

/// One question to the evidence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Query {
    /// See [`Evidence::check`].
    Check(Arc<str>),
    /// See [`Evidence::gather`].
    Gather(Topic),
    /// See [`Evidence::read`].
    Read(String),
    /// See [`Evidence::count`].
    Count(Search),
    /// See [`Evidence::recall`].
    Recall(Vec<String>),
    /// See [`Evidence::decisions`].
    Decisions,
    /// See [`Evidence::related`].
    Related(Arc<str>),
    /// See [`Evidence::findings`].
    Findings(Arc<str>),
    /// See [`Evidence::named_code`].
    #[non_exhaustive]
    NamedCode {
        /// The plan, or one request's share of a long one.
        plan: Arc<str>,
        /// The room for the passages' text.
        most_bytes: usize,
    },
}

/// A pending [`Query`].
#[derive(Clone, Debug, PartialEq)]
pub struct Lookup {
    pub(crate) id: RequestId,
    pub(crate) query: Query,
    pub(crate) filter: Arc<PlanFilter>,
}

impl Lookup {
    /// The id under which the reply is handed back.
    pub fn id(&self) -> RequestId {
        self.id
    }

    /// What is asked.
    pub fn query(&self) -> &Query {
        &self.query
    }
}
