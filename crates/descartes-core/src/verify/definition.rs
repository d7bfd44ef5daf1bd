//! Checks that a quote shows a name which the reference check missed.

use super::comments::code_of;
use super::{Checked, Fetched, Finding, Rejection, shown};
use crate::evidence::{Origin, Reference, ReferenceKind, Target};
use crate::proposal::{Citation, Opinion};
use crate::{Memo, QuoteReceipt, Receipt};

impl Fetched {
    /// Confirms that a missing name exists, if a citation has it in code.
    pub(crate) fn check_definition(&self, missing: &Reference, citations: &[Citation]) -> Checked {
        let (receipts, mut rejections) = self.check_remark(&missing.reference, citations);
        self.definition(missing, receipts).ok_or_else(|| {
            rejections.push(Rejection::NoDefinition(shown(name_of(missing))));
            rejections
        })
    }

    /// The same, from the receipts of an earlier run.
    pub(crate) fn restore_definition(&self, missing: &Reference, memo: &Memo) -> Option<Finding> {
        let renewed = memo.receipts().iter().filter_map(|receipt| self.renew(receipt).ok());
        self.definition(missing, renewed.collect())
    }

    fn definition(&self, missing: &Reference, mut receipts: Vec<Receipt>) -> Option<Finding> {
        // Only the whole text shows whether the quoted lines lie in a long comment.
        let is_in_code = |receipt: &Receipt| {
            let Receipt::Quote(quote) = receipt else { return false };
            self.named(&quote.source).is_some_and(|document| {
                let code = code_of(&quote.source, &document.text);
                let lines = code.lines().take(quote.end_line).skip(quote.start_line - 1);
                shows(quote, &lines.collect::<Vec<_>>().join("\n"), missing)
            })
        };
        receipts.retain(|it| defines(it, missing) && is_in_code(it));
        let resolution = format!("The check missed it: see {}.", receipts.first()?.location());
        Some(Finding { said: Opinion::Confirmed, resolution, receipts })
    }
}

/// Whether a receipt has the name in code, as far as its own lines tell.
pub(crate) fn defines(receipt: &Receipt, missing: &Reference) -> bool {
    matches!(receipt, Receipt::Quote(it) if shows(it, &code_of(&it.source, &it.quote), missing))
}

fn shows(quote: &QuoteReceipt, code: &str, missing: &Reference) -> bool {
    let name = name_of(missing);
    let may_hold_it = match quote.origin {
        Origin::Dependency => Origin::of(quote.source.trim_start_matches("dep:")) == Origin::Code,
        Origin::Context => true,
        // If the check found it absent from one file, another's having it is no news.
        Origin::Code => sole_file_searched(missing).is_none_or(|file| file == quote.source),
        Origin::Docs | Origin::Web | Origin::Plan => false,
    };
    let is_the_file = is_path(missing) && quote.source.ends_with(&format!("/{name}"));
    let has_it = match missing.kind {
        ReferenceKind::Function | ReferenceKind::Type => {
            outside_messages(code).any(|code| has_word(code, name))
        }
        _ => has_word(code, name),
    };
    (may_hold_it && has_it) || (is_the_file && quote.origin == Origin::Dependency)
}

/// A string of one word may register a name, but a sentence only speaks of it.
fn outside_messages(code: &str) -> impl Iterator<Item = &str> {
    let pieces = code.lines().flat_map(|line| line.split('"').enumerate());
    pieces.filter(|(at, piece)| at % 2 == 0 || !piece.contains(' ')).map(|(_, piece)| piece)
}

fn sole_file_searched(missing: &Reference) -> Option<&str> {
    let (search, tally) = missing.proof.as_ref()?;
    search.within.as_deref().filter(|glob| tally.searched == 1 && !glob.contains(['*', '{']))
}

fn is_path(missing: &Reference) -> bool {
    missing.kind == ReferenceKind::Path
        || missing.proof.as_ref().is_some_and(|(search, _)| search.target == Target::Paths)
}

/// What the check looked for: `get_headers` of `e.get_headers()`, and a path whole.
fn name_of(missing: &Reference) -> &str {
    let written = missing.reference.as_str();
    let sought = missing.proof.as_ref().map(|(search, _)| search.literal.as_str());
    let sought = sought.map(|it| it.trim_matches(|c| !is_in_word(c)));
    sought.filter(|it| has_word(written, it)).unwrap_or_else(|| {
        let name = descartes_plan::code_name(written.split('(').next().unwrap_or(written));
        if is_path(missing) { name } else { name.rsplit('.').next().unwrap_or(name) }
    })
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A hyphen joins words too: `top` is no word of `border-top`.
fn has_word(text: &str, word: &str) -> bool {
    fn goes_on(mut beside: impl Iterator<Item = char>) -> bool {
        match beside.next() {
            Some('-') => beside.next().is_some_and(is_in_word),
            next => next.is_some_and(is_in_word),
        }
    }
    let is_whole = |(at, _): (usize, &str)| {
        !goes_on(text[..at].chars().rev()) && !goes_on(text[at + word.len()..].chars())
    };
    !word.is_empty() && text.match_indices(word).any(is_whole)
}
