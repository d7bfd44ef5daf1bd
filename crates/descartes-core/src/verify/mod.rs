//! The verifier: the only code that can make a [`Finding`].

mod again;
mod comments;
mod count;
mod definition;
mod fetched;
mod literal;
mod quote;
mod rejection;

use std::collections::BTreeSet;

use descartes_plan::masks::MASK;

pub(crate) use again::need_again;
pub(crate) use count::searched_for;
pub(crate) use definition::defines;
pub(crate) use fetched::{Fetched, Need, needs};
pub(crate) use literal::{can_show_absence, is_literal};
pub(crate) use rejection::Rejection;

use crate::digest::Digest;
use crate::evidence::{Origin, Reference, Search};
use crate::proposal::{Answer, Citation, Opinion};
use crate::source::{PLAN, is_url, source_name};
use crate::{Kind, Receipt, Status, text, words};

/// Each citation can cost a search of the whole repository.
const MOST_CITATIONS: usize = 12;

/// A verdict with at least one receipt. Its fields are private to the verifier.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    /// CONFIRMED or REFUTED.
    said: Opinion,
    resolution: String,
    receipts: Vec<Receipt>,
}

impl Finding {
    /// Refutes that a name exists, if the search that missed it was complete.
    pub(crate) fn of_absence(missing: &Reference) -> Option<Self> {
        let (search, tally) = missing.proof.as_ref().filter(|(_, tally)| tally.is_complete())?;
        let mut resolution = format!("Not found: {}.", missing.why.trim_end_matches('.'));
        if let Some(real) = &missing.suggestion {
            resolution += &format!(" Did the plan mean `{real}`?");
        }
        Some(Self {
            said: Opinion::Refuted,
            resolution,
            receipts: vec![count::receipt(search, tally)],
        })
    }

    /// A verdict that an earlier release verified and stored. Only a snapshot's reader may use this.
    pub(crate) fn as_recorded(
        said: Opinion,
        resolution: &str,
        receipts: &[Receipt],
    ) -> Option<Self> {
        let (resolution, receipts) = (resolution.to_owned(), receipts.to_vec());
        (!receipts.is_empty()).then_some(Self { said, resolution, receipts })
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

    pub(crate) fn said(&self) -> Opinion {
        self.said
    }

    pub(crate) fn status(&self) -> Status {
        self.said.status()
    }

    pub(crate) fn resolution(&self) -> &str {
        &self.resolution
    }

    pub(crate) fn receipts(&self) -> &[Receipt] {
        &self.receipts
    }

    /// What its receipts say, wherever their lines have moved to.
    pub(crate) fn digest(&self) -> Digest {
        Digest::of(self.receipts.iter().map(|receipt| match receipt {
            Receipt::Quote(quote) => quote.quote.clone(),
            Receipt::Search(_) => receipt.location(),
        }))
    }

    /// The location of the first receipt, which is on topic.
    pub(crate) fn source(&self) -> String {
        self.receipts.first().map(Receipt::location).unwrap_or_default()
    }
}

/// What came of checking one answer. One that gave no verdict fails with no rejection.
pub(crate) type Checked = Result<Finding, Vec<Rejection>>;

/// A citation that is true. Whether it bears on the subject is another matter.
struct Accepted {
    receipt: Receipt,
    is_on_topic: bool,
}

/// What citations are meant to bear on.
struct CitedFor<'a> {
    about: About,
    text: &'a str,
    terms: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum About {
    Claim,
    /// A claim that the plan agrees with itself, which alone may be answered by quoting the plan.
    Plan,
    /// A part has many words, so that a folder's name or a word of its prose ties nothing to it.
    Part,
}

impl<'a> CitedFor<'a> {
    fn new(about: About, text: &'a str) -> Self {
        let last_segment =
            |word: &'a str| word.rsplit('/').find(|it| it.contains(char::is_alphanumeric));
        let terms = match about {
            About::Part => {
                text.split_whitespace().filter_map(last_segment).flat_map(words::terms).collect()
            }
            About::Claim | About::Plan => words::terms(text),
        };
        Self { about, text, terms }
    }
}

/// The pages that an answer cites.
pub(crate) fn cited_urls(answer: &Answer) -> impl Iterator<Item = &str> {
    answer.citations.iter().take(MOST_CITATIONS).filter_map(|citation| match citation {
        Citation::Quote { source, .. } => Some(source.trim()).filter(|url| is_url(url)),
        Citation::Count { .. } => None,
    })
}

impl Fetched {
    /// Checks a proposed verdict on `claim`. A plan can contradict itself, but not confirm itself.
    pub(crate) fn check(&self, claim: &str, kind: Kind, answer: &Answer) -> Checked {
        let said = answer.status;
        if !said.is_verdict() || (kind == Kind::Plan && said == Opinion::Confirmed) {
            return Err(Vec::new());
        }
        let about = if kind == Kind::Plan { About::Plan } else { About::Claim };
        let receipts = self.support(&CitedFor::new(about, claim), &answer.citations)?;
        Ok(Finding { said, resolution: answer.resolution.trim().to_owned(), receipts })
    }

    /// Checks the citations that account for a part of the plan, whose text is `part`.
    pub(crate) fn check_part(
        &self,
        part: &str,
        citations: &[Citation],
    ) -> Result<Vec<Receipt>, Vec<Rejection>> {
        self.support(&CitedFor::new(About::Part, part), citations)
    }

    /// Sorts the citations beside a remark, which needs none, into the true and the false.
    pub(crate) fn check_remark(
        &self,
        remark: &str,
        citations: &[Citation],
    ) -> (Vec<Receipt>, Vec<Rejection>) {
        let (accepted, rejections) = self.sift(&CitedFor::new(About::Claim, remark), citations);
        (accepted.into_iter().map(|it| it.receipt).collect(), rejections)
    }

    /// The receipts, on-topic ones first, if any is on topic. Beside an invented quote that takes a
    /// true quote, since a count can be had without reading anything.
    fn support(
        &self,
        subject: &CitedFor<'_>,
        citations: &[Citation],
    ) -> Result<Vec<Receipt>, Vec<Rejection>> {
        if citations.is_empty() {
            return Err(vec![Rejection::NoCitation]);
        }
        let (accepted, mut rejections) = self.sift(subject, citations);
        let (on_topic, aside): (Vec<_>, Vec<_>) =
            accepted.into_iter().partition(|it| it.is_on_topic);
        let needs_quote = rejections.iter().any(Rejection::is_invention);
        if !on_topic.iter().any(|it| !needs_quote || matches!(it.receipt, Receipt::Quote(_))) {
            let noun = if subject.about == About::Part { "part" } else { "claim" };
            let off_topic = |it: &Accepted| Rejection::OffTopic(it.receipt.location(), noun);
            rejections.extend(aside.iter().map(off_topic));
            return Err(rejections);
        }
        let mut receipts: Vec<_> = on_topic.into_iter().chain(aside).map(|it| it.receipt).collect();
        receipts.dedup();
        Ok(receipts)
    }

    fn sift(
        &self,
        subject: &CitedFor<'_>,
        citations: &[Citation],
    ) -> (Vec<Accepted>, Vec<Rejection>) {
        let (mut accepted, mut rejections) = (Vec::new(), Vec::new());
        for citation in citations.iter().take(MOST_CITATIONS) {
            match self.accept(citation, subject) {
                Ok(it) => accepted.push(it),
                Err(rejection) => rejections.push(rejection),
            }
        }
        (accepted, rejections)
    }

    fn accept(&self, citation: &Citation, subject: &CitedFor<'_>) -> Result<Accepted, Rejection> {
        match citation {
            Citation::Quote { source, quote, line } => {
                let name = source_name(source);
                if name == PLAN && subject.about != About::Plan {
                    return Err(Rejection::QuotesPlan);
                }
                let document = self.text(name).map_err(|failure| {
                    if is_url(name) {
                        Rejection::UnreadPage(shown(name))
                    } else {
                        Rejection::Unreadable(failure)
                    }
                })?;
                let origin = if name == PLAN { Origin::Plan } else { Origin::of(&document.source) };
                quote::accept(document, origin, quote, *line, subject)
            }
            Citation::Count { search, within, count } => {
                if search.contains(MASK) {
                    return Err(Rejection::CountsSecret);
                }
                if !is_literal(search) {
                    return Err(Rejection::NotALiteral(shown(search)));
                }
                let search = Search::lines(search, within.clone());
                let tally = self
                    .tally(&search)
                    .map_err(|failure| Rejection::SearchFailed(shown(&search.literal), failure))?;
                let accepted = count::accept(&search, tally, *count, &subject.terms)?;
                if *count == 0 && accepted.is_on_topic && !self.names(subject, &search.literal) {
                    return Err(Rejection::Unnamed(shown(&search.literal)));
                }
                Ok(accepted)
            }
        }
    }

    /// Whether the subject or the plan names `literal`. Anyone can make up a name that is absent.
    fn names(&self, subject: &CitedFor<'_>, literal: &str) -> bool {
        let texts: Vec<&str> = if subject.about == About::Part {
            descartes_plan::code_names(subject.text).into_iter().collect()
        } else {
            self.plans.iter().map(|plan| &**plan).chain([subject.text]).collect()
        };
        literal::is_named(literal, &texts)
    }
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
