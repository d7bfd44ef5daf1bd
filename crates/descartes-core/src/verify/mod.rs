//! The verifier: the only code that can make a [`Finding`].

mod again;
mod count;
mod quote;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) use again::need_again;
pub(crate) use count::{can_show_absence, is_literal, searched_for};

use crate::evidence::{Document, Origin, PlanFilter, Query, Search, Tally};
use crate::proposal::{Answer, Citation, Opinion};
use crate::{Failure, Kind, Receipt, Status, text, words};

/// The source name by which a `plan` doubt quotes the plan.
pub(crate) const PLAN: &str = "plan";
/// Each citation can cost a search of the whole repository.
const MOST_CITATIONS: usize = 12;

/// A verdict with at least one receipt. It has no public constructor and is never deserialised.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    claim_holds: bool,
    resolution: String,
    receipts: Vec<Receipt>,
}

impl Finding {
    /// Refutes that something exists, if the search that missed it was complete.
    pub(crate) fn of_absence(resolution: String, search: &Search, tally: &Tally) -> Option<Self> {
        let receipts = vec![count::receipt(search, tally)];
        tally.is_complete().then_some(Self { claim_holds: false, resolution, receipts })
    }

    /// Adds the receipts of a finding that agrees.
    pub(crate) fn join(mut self, other: Self) -> Self {
        for receipt in other.receipts {
            if !self.receipts.contains(&receipt) {
                self.receipts.push(receipt);
            }
        }
        self
    }

    pub(crate) fn status(&self) -> Status {
        if self.claim_holds { Status::Confirmed } else { Status::Refuted }
    }

    pub(crate) fn resolution(&self) -> &str {
        &self.resolution
    }

    pub(crate) fn receipts(&self) -> &[Receipt] {
        &self.receipts
    }

    /// The location of the first receipt, which is on topic.
    pub(crate) fn source(&self) -> String {
        self.receipts.first().map(Receipt::location).unwrap_or_default()
    }
}

/// Why a citation, or a verdict, was not accepted. The text tells a model what to do instead.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Rejection {
    #[error("it cites nothing")]
    NoCitation,
    #[error("{0}")]
    Unreadable(Failure),
    #[error("{0} is a page that the program did not read")]
    UnreadPage(String),
    #[error("the quote from `{0}` has fewer than 8 characters; quote the whole line")]
    TooShort(String),
    #[error("the quote from `{0}` is too long; quote only the deciding lines")]
    TooLong(String),
    #[error("`{file}` does not contain \"{quote}\"; copy the text exactly, with no `...`")]
    NotFound { file: String, quote: String },
    #[error("the plan is no evidence for itself; cite the code")]
    QuotesPlan,
    #[error("a `plan` doubt can only be REFUTED, by quoting the source `plan`")]
    NotAContradiction,
    #[error(
        "`{0}` is not a name, a path or a code fragment on one line; `search` takes no sentence or pattern"
    )]
    NotALiteral(String),
    #[error("the search for `{0}` failed: {1}")]
    SearchFailed(String, Failure),
    #[error("the search for `{0}` covers no file; widen or drop `in`")]
    EmptyScope(String),
    #[error("the search for `{0}` could not read every file; narrow it with `in`")]
    Incomplete(String),
    #[error("the search counts lines that mention `{0}`, and the file `{1}` does exist")]
    FileExists(String, String),
    #[error("{0}, not {1}")]
    WrongCount(String, usize),
    #[error("{0} shares no word with the claim; cite lines that name its subject")]
    OffTopic(String),
}

/// What came of checking one answer.
pub(crate) enum Checked {
    Verified(Finding),
    Rejected(Vec<Rejection>),
    /// The answer is UNKNOWN or NEEDS_HUMAN, so there was no verdict to verify.
    NoVerdict,
}

/// A citation that is true. Whether it bears on the claim is another matter.
struct Accepted {
    receipt: Receipt,
    is_on_topic: bool,
}

/// The texts and counts that the program fetched in order to check a wave's citations.
#[derive(Default)]
pub(crate) struct Dossier {
    documents: BTreeMap<String, Result<Document, Failure>>,
    tallies: BTreeMap<Search, Result<Tally, Failure>>,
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

/// What must be fetched before `answer` can be checked.
pub(crate) fn needs(answer: &Answer) -> impl Iterator<Item = Need> {
    let citations = if answer.status.is_verdict() { &answer.citations[..] } else { &[] };
    citations.iter().take(MOST_CITATIONS).filter_map(|citation| match citation {
        Citation::Quote { source, .. } => Some(source_name(source))
            .filter(|name| *name != PLAN)
            .map(|name| Need::Text(name.into())),
        Citation::Count { search, within, .. } => {
            is_literal(search).then(|| Need::Count(Search::lines(search, within.clone())))
        }
    })
}

/// The pages that an answer cites.
pub(crate) fn cited_urls(answer: &Answer) -> impl Iterator<Item = &str> {
    answer.citations.iter().take(MOST_CITATIONS).filter_map(|citation| match citation {
        Citation::Quote { source, .. } => Some(source.trim()).filter(|url| is_url(url)),
        Citation::Count { .. } => None,
    })
}

fn is_url(source: &str) -> bool {
    Origin::of(source) == Origin::Web
}

/// A source without the `./` before it or the `:12-14` after it.
fn source_name(source: &str) -> &str {
    let source = source.trim();
    let is_lines = |lines: &str| {
        lines.contains(|c: char| c.is_ascii_digit())
            && lines.chars().all(|c| c.is_ascii_digit() || "L-".contains(c))
    };
    match source.rsplit_once([':', '#']) {
        _ if is_url(source) => source,
        Some((path, lines)) if is_lines(lines) => path.trim_start_matches("./"),
        _ => source.trim_start_matches("./"),
    }
}

impl Dossier {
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

    pub(crate) fn text(&self, source: &str) -> Result<&Document, Failure> {
        fetched(self.documents.get(source))
    }

    fn tally(&self, search: &Search) -> Result<&Tally, Failure> {
        fetched(self.tallies.get(search))
    }

    pub(crate) fn add_tally(&mut self, search: Search, tally: Result<Tally, Failure>) {
        self.tallies.insert(search, tally);
    }

    /// Checks a proposed verdict on `claim`. It stands if a true citation is on topic.
    pub(crate) fn check(&self, claim: &str, kind: Kind, answer: &Answer) -> Checked {
        if !answer.status.is_verdict() {
            return Checked::NoVerdict;
        }
        if kind == Kind::Plan && answer.status != Opinion::Refuted {
            return Checked::NoVerdict;
        }
        let topic = words::terms(claim);
        let (mut on_topic, mut aside, mut rejections) = (Vec::new(), Vec::new(), Vec::new());
        for citation in answer.citations.iter().take(MOST_CITATIONS) {
            match self.accept(citation, kind, &topic) {
                Ok(Accepted { receipt, is_on_topic: true }) => on_topic.push(receipt),
                Ok(Accepted { receipt, is_on_topic: false }) => aside.push(receipt),
                Err(rejection) => rejections.push(rejection),
            }
        }
        if on_topic.is_empty() {
            rejections.extend(aside.iter().map(|receipt| Rejection::OffTopic(receipt.location())));
            rejections.extend(answer.citations.is_empty().then_some(Rejection::NoCitation));
            return Checked::Rejected(rejections);
        }
        on_topic.append(&mut aside);
        on_topic.dedup();
        Checked::Verified(Finding {
            claim_holds: answer.status == Opinion::Confirmed,
            resolution: answer.resolution.trim().to_owned(),
            receipts: on_topic,
        })
    }

    fn accept(
        &self,
        citation: &Citation,
        kind: Kind,
        topic: &BTreeSet<String>,
    ) -> Result<Accepted, Rejection> {
        let quotes_plan =
            matches!(citation, Citation::Quote { source, .. } if source_name(source) == PLAN);
        match (kind == Kind::Plan, quotes_plan) {
            (true, false) => return Err(Rejection::NotAContradiction),
            (false, true) => return Err(Rejection::QuotesPlan),
            _ => {}
        }
        match citation {
            Citation::Quote { source, quote, line } => {
                let name = source_name(source);
                let document = self.text(name).map_err(|failure| {
                    if is_url(name) {
                        Rejection::UnreadPage(shown(name))
                    } else {
                        Rejection::Unreadable(failure)
                    }
                })?;
                let origin = if quotes_plan { Origin::Plan } else { Origin::of(&document.source) };
                quote::accept(document, origin, quote, *line, topic)
            }
            Citation::Count { search, within, count } => {
                if !is_literal(search) {
                    return Err(Rejection::NotALiteral(shown(search)));
                }
                let search = Search::lines(search, within.clone());
                let tally = self
                    .tally(&search)
                    .map_err(|failure| Rejection::SearchFailed(shown(&search.literal), failure))?;
                count::accept(&search, tally, *count, topic)
            }
        }
    }
}

fn fetched<T>(reply: Option<&Result<T, Failure>>) -> Result<&T, Failure> {
    reply.ok_or_else(|| Failure::new("it was not fetched"))?.as_ref().map_err(Failure::clone)
}

/// A model's text, short enough to repeat in a reason.
fn shown(text: &str) -> String {
    text::one_line(&text::clip(text, 100))
}

fn shares_term(text: &str, topic: &BTreeSet<String>) -> bool {
    let mut shares = false;
    words::for_each_term(text, |term| shares |= topic.contains(term));
    shares
}
