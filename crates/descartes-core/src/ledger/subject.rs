//! What a doubt asks, and where in the plan.

use crate::plan::Span;
use crate::proposal::Doubt;
use crate::{Impact, ItemId, Kind, Operator};

#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub(crate) operator: Operator,
    pub(crate) kind: Kind,
    pub(crate) doubt: String,
    pub(crate) claim: String,
    /// As stated. A doubt is never dropped for an impact that nobody gave it.
    pub(crate) impact: Option<Impact>,
    pub(crate) place: Place,
    pub(crate) why: Option<String>,
    pub(crate) breaks: Option<String>,
    pub(crate) terms: Vec<String>,
    pub(crate) options: Vec<String>,
    pub(crate) recommend: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    /// Where a report points.
    pub(crate) shown: Option<Span>,
    /// The words that the reader quoted.
    pub(crate) quote: Option<String>,
    /// The sentences that have them. An edit must reach one, or add to the part.
    pub(crate) about: Vec<Span>,
    /// The part or related file that the reader named.
    pub(crate) item: Option<ItemId>,
    /// Words by which a later run knows that a plan still says this.
    pub(crate) texts: Vec<String>,
}

impl Place {
    pub(crate) fn at(shown: Option<Span>) -> Self {
        Self { shown, ..Self::default() }
    }

    /// Whether the reader tied the doubt to some text of the plan.
    pub(crate) fn is_anchored(&self) -> bool {
        !self.about.is_empty() || matches!(self.item, Some(ItemId::Part(_)))
    }
}

impl Subject {
    pub(crate) fn new(operator: Operator, kind: Kind, doubt: &str, claim: &str) -> Self {
        Self {
            operator,
            kind,
            doubt: doubt.to_owned(),
            claim: claim.to_owned(),
            impact: None,
            place: Place::default(),
            why: None,
            breaks: None,
            terms: Vec::new(),
            options: Vec::new(),
            recommend: None,
        }
    }

    pub(crate) fn impact(&self) -> Impact {
        self.impact.unwrap_or(Impact::Medium)
    }

    /// The option that `answer` names by its letter, or else `answer` itself. A letter past the last
    /// option is an error.
    pub(crate) fn spell_out<'a>(&'a self, answer: &'a str) -> Result<&'a str, char> {
        let answer = answer.trim();
        let upper = answer.to_uppercase();
        let letter = upper.trim_start_matches("OPTION").trim_matches([' ', '(', ')', '.']);
        let is_option = self.options.iter().any(|option| option.eq_ignore_ascii_case(answer));
        match *letter.as_bytes() {
            [letter @ b'A'..=b'Z'] if !is_option && !self.options.is_empty() => {
                let option = self.options.get(usize::from(letter - b'A'));
                option.map(String::as_str).ok_or(letter.into())
            }
            _ => Ok(answer),
        }
    }

    /// The doubt as a reader would raise it again, in a run that has other parts and ids.
    pub(crate) fn as_raised(&self) -> Doubt {
        Doubt {
            about: self.place.quote.clone(),
            impact: self.impact,
            why: self.why.clone(),
            breaks: self.breaks.clone(),
            search: self.terms.clone(),
            options: self.options.clone(),
            recommend: self.recommend.clone(),
            ..Doubt::new(self.operator, self.kind, &self.doubt, &self.claim)
        }
    }
}
