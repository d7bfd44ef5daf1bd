//! What a sentence says is to become of a name in it, which an audit holds against the build.

use super::cues::{self, Cue, Effect, Link, Verb};
use super::deed::{Deed, Order};
use super::mood::{has_optional_word, is_among, is_inflected, is_optional};
use super::steps::{StepForm, Work};
use super::tokens::Token;
use super::{Reader, syntax};
use crate::ReferenceKind as Kind;

/// How many tokens a list of names is followed for.
const LIST_REACH: usize = 32;
/// How far before a name its verb is looked for.
const VERB_REACH_BYTES: usize = 400;
const UPFRONT_TOKENS: usize = 3;
/// A name in its sentence.
pub(super) struct Place<'a> {
    pub(super) sentence: &'a [Token<'a>],
    pub(super) at: usize,
    pub(super) kind: Kind,
    /// The plan says what sort of thing it is.
    pub(super) has_noun: bool,
}

impl Reader<'_> {
    /// Enters the order for the name that was noted last. `by_verb` is what its own verb says.
    pub(super) fn note_order(&mut self, by_verb: Option<Order>, place: &Place<'_>) {
        let Some(&Token::Code { text, offset, .. }) = place.sentence.get(place.at) else { return };
        let Some(step) = self.plan.steps.last() else { return };
        let implied = match step.form {
            // "### `src/cart.py`", and a file in the first column of a table of changes.
            StepForm::Heading if step.work == Work::Unknown => {
                place.kind == Kind::Path && place.is_alone()
            }
            StepForm::Row => {
                step.work == Work::Change
                    && place.kind == Kind::Path
                    && step.names.len() == 1
                    && place.at == 0
            }
            _ => step.work == Work::Change && place.is_acted_on(step.names.len() == 1),
        };
        let order = match by_verb {
            // "Extract it into `f()`" leaves no doubt of `f`, though "extract" may make nothing.
            Some(order) if order.deed == Deed::Create && implied && place.before().len() > 2 => {
                Order::of(Deed::Create, true)
            }
            Some(order) if order.deed == Deed::Create && implied && !order.is_firm => {
                Order::of(Deed::Change, true)
            }
            Some(order) if order.deed != Deed::Change => {
                Order { is_firm: order.is_firm && place.is_meant(text, order.deed), ..order }
            }
            Some(order) => Order {
                is_firm: implied || (order.is_firm && place.is_meant(text, order.deed)),
                ..order
            },
            None if implied => Order::of(Deed::Change, true),
            None => return self.order_last(None),
        };
        let floor = self.text.ceil_char_boundary(offset.saturating_sub(VERB_REACH_BYTES));
        let before = self.text.get(floor..offset).unwrap_or_default();
        let line = before.rsplit('\n').next().unwrap_or_default();
        let is_firm = order.is_firm
            && step.work != Work::Traceless
            && !place.is_left_open()
            && !place.is_expression(text)
            && !is_told_of(line)
            && !is_copied(line);
        self.order_last(Some(Order { is_firm, is_upfront: place.at <= UPFRONT_TOKENS, ..order }));
    }
}

/// Whether the last verb of `line` tells and does not order: "we added", "it defines".
fn is_told_of(line: &str) -> bool {
    let prose = line.split('`').step_by(2).flat_map(|it| it.split(|c: char| !c.is_alphabetic()));
    let is_verb = |word: &&str| matches!(cues::of(&word.to_lowercase()), Some(Cue::Verb(_)));
    let opening = line.trim_start_matches(|c: char| !c.is_alphabetic());
    let is_label = |verb| opening.strip_prefix(verb).is_some_and(|it| it.starts_with([':', '*']));
    prose.filter(is_verb).last().is_some_and(|verb| is_inflected(verb) && !is_label(verb))
}

/// Whether what follows `line` is the source of a copy, which stays as it is.
fn is_copied(line: &str) -> bool {
    let last = line.trim_end_matches(['`', ' ']).rsplit(' ').next();
    last.is_some_and(|word| is_among(word, "copy"))
}

impl Place<'_> {
    fn before(&self) -> &[Token<'_>] {
        &self.sentence[self.at.saturating_sub(LIST_REACH)..self.at]
    }

    fn after(&self) -> &[Token<'_>] {
        &self.sentence[self.at + 1..self.sentence.len().min(self.at + LIST_REACH)]
    }

    fn is_alone(&self) -> bool {
        self.sentence
            .iter()
            .filter(|token| matches!(token, Token::Code { .. } | Token::Word(_) | Token::Cue(_)))
            .count()
            == 1
    }

    /// In a step that orders a change: whether the name is its object, or the place of it.
    fn is_acted_on(&self, is_first: bool) -> bool {
        let is_link = |token: &Token<'_>| matches!(token, Token::Cue(Cue::Link(_)));
        let is_main_clause = !self.before().iter().any(|it| {
            matches!(it, Token::Open | Token::Dash | Token::Cue(Cue::Break | Cue::Purpose))
        });
        match (self.kind, self.before()) {
            (_, [.., earlier, link]) if is_link(earlier) && is_link(link) => false,
            (Kind::Path | Kind::Function, [.., Token::Cue(Cue::Link(Link::In | Link::To))]) => {
                is_main_clause
            }
            (
                Kind::Function,
                [Token::Cue(Cue::Verb(_)), Token::Code { .. }, Token::Cue(Cue::Link(Link::From))],
            ) => true,
            (Kind::Path, [before @ .., Token::Cue(Cue::Link(Link::From))]) => {
                is_main_clause
                    && before.contains(&Token::Cue(Cue::Verb(Verb::Edit(Effect::Removes))))
            }
            // "Regenerate: `mocks.go`".
            (Kind::Path, [_, Token::Colon]) => is_first,
            (_, [_] | [_, Token::Cue(Cue::Filler)]) => {
                is_first
                    && !matches!(self.after(), [Token::Word(_), ..] if self.kind != Kind::Function)
            }
            _ => false,
        }
    }

    /// Whether its verb is about the name, and not about something that the name only describes.
    fn is_meant(&self, text: &str, deed: Deed) -> bool {
        if self.kind == Kind::Path && deed != Deed::Delete {
            // "Add logging like in `a.py`".
            return !matches!(
                self.before(),
                [.., Token::Cue(Cue::Link(Link::From)), Token::Cue(Cue::Link(_))]
            );
        }
        // In "add the `Tab` toggle" and "`Enter` to select", it is a key or a label.
        let is_plain_word =
            !self.has_noun && self.kind != Kind::Function && syntax::words(text).len() == 1;
        let is_label = matches!(
            self.after(),
            [Token::Word(_) | Token::Cue(Cue::Purpose | Cue::Link(Link::Other)), ..]
                | [Token::Cue(Cue::Link(Link::To)), Token::Word(_), ..]
        );
        is_object(self.before()) && !(is_plain_word && is_label)
    }

    /// "`width() - 1`" only uses a function, and "`m.cfg`" is likelier a field than a file.
    fn is_expression(&self, text: &str) -> bool {
        match self.kind {
            Kind::Function => {
                [" + ", " - ", " / "].iter().any(|it| text.contains(&format!("){it}")))
            }
            Kind::Path => matches!(text.as_bytes(), [_, b'.', _, _, _, ..]) && !text.contains('/'),
            _ => false,
        }
    }

    /// "`a.py` or `b.py`", "no new `x`", "`a.py`, if needed".
    fn is_left_open(&self) -> bool {
        matches!(
            self.after(),
            [Token::Cue(Cue::Or), ..] | [Token::Open, Token::Cue(Cue::Hedge(_) | Cue::Or), ..]
        ) || self
            .before()
            .iter()
            .rev()
            .take(3)
            .any(|it| matches!(it, Token::Cue(Cue::Or | Cue::Not)))
            || has_optional_word(self.before())
            || is_optional(self.after())
    }
}

/// Whether a name follows its verb, or opens its item, with only a list and its adjectives between.
fn is_object(before: &[Token<'_>]) -> bool {
    let is_adjective = |it: &&Token<'_>| {
        matches!(
            it,
            Token::Cue(Cue::Filler | Cue::Noun(_) | Cue::New | Cue::Existing | Cue::Indefinite)
        )
    };
    let is_listed =
        |it: &&Token<'_>| is_adjective(it) || matches!(it, Token::Code { .. } | Token::Comma);
    let mut rest =
        before.iter().rev().skip_while(is_listed).skip_while(|it| matches!(it, Token::Word(_)));
    match rest.find(|it| !is_adjective(it)) {
        None
        | Some(
            Token::Colon | Token::Dash | Token::Cell | Token::Cue(Cue::Link(Link::With | Link::To)),
        ) => true,
        // "For adds, `x`" has no object.
        Some(Token::Cue(Cue::Verb(_))) => {
            !matches!(rest.next(), Some(Token::Cue(Cue::Link(Link::Other))))
        }
        Some(_) => false,
    }
}
