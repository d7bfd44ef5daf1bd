//! Reads, from the words around a name, whether the plan makes it or counts on it.

use super::cues::{Cue, Effect, Hedge, Link, Verb};
use super::deed::{Deed, Order};
use super::tokens::Token;
use crate::ReferenceKind as Kind;

/// How far a plan counts on a name being there already.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reliance {
    /// It only turns up in code or in a command.
    Incidental,
    /// It is a supposition or an example, or someone else's.
    Hedged,
    /// The wording says nothing either way.
    Named,
    /// "Change it to call X", which another step may well supply.
    Adopts,
    /// "Use X", "add it to X".
    Leans,
    /// "Call X".
    Calls,
    /// "Modify X", "reuse X".
    Edits,
    /// "The existing X", "X:42".
    Asserts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stance {
    Relies(Reliance),
    MayCreate,
    Creates,
    Denies,
}

/// What governs the next name in a sentence.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    verb: Option<Verb>,
    link: Option<Link>,
    /// An adjective or a negation, and how many words ago it stood.
    quality: Option<(Cue, usize)>,
    /// Plain words since the verb or its link.
    distance: usize,
    pub(super) is_negated: bool,
    opens_with_place: bool,
    /// The clause tells how things will be, not how they are.
    is_purpose: bool,
    /// In "export X from Y", Y may be as new as X.
    pub(super) is_export: bool,
    pub(super) hedge: Option<Hedge>,
}

impl Frame {
    const REACH_OF_ADJECTIVE: usize = 2;
    const REACH_OF_VERB: usize = 4;

    /// The frame in which a list item starts, if this one ends the line that introduces it.
    pub(super) fn as_lead(self) -> Self {
        let quality = self.quality.filter(|(cue, _)| matches!(cue, Cue::New | Cue::Existing));
        let link = self.link.filter(|_| self.distance == 0);
        Self { quality: quality.map(|(cue, _)| (cue, 0)), link, distance: 0, ..self }
    }

    pub(super) fn is_blank(self) -> bool {
        self.verb.is_none() && self.quality.is_none()
    }

    pub(super) fn cleared(self) -> Self {
        Self { hedge: self.hedge, ..Self::default() }
    }

    /// The frame inside brackets. In "add two types (`A`, `B`)" they list what is added.
    pub(super) fn opened(self) -> Self {
        let lists = matches!(self.verb, Some(Verb::Create | Verb::Write | Verb::Add))
            && matches!(self.link, None | Some(Link::Other));
        if lists { self.cleared().with_verb(Verb::Produce) } else { self.cleared() }
    }

    /// Moves past a token, given the one before it in its sentence.
    pub(super) fn advance(&mut self, token: Token<'_>, previous: Option<Token<'_>>) {
        let is_first = matches!(previous, None | Some(Token::Colon));
        match token {
            Token::Cue(Cue::Verb(verb)) => {
                // In "add tests", "new build script" and "after refactor" it is a noun.
                let is_noun = self.quality.is_some_and(|(cue, ago)| cue != Cue::Not && ago == 0)
                    || matches!(
                        previous,
                        Some(Token::Cue(
                            Cue::Verb(Verb::Add | Verb::Edit(_)) | Cue::Link(Link::From)
                        ))
                    );
                // "Create or modify".
                let is_either = previous == Some(Token::Cue(Cue::Or))
                    && self.distance == 0
                    && [self.verb, Some(verb)].contains(&Some(Verb::Create));
                let verb = if is_either { Verb::Produce } else { verb };
                let is_new_call = verb == Verb::Call
                    && matches!(self.quality, Some((Cue::Indefinite | Cue::New, 0)));
                if !is_noun || is_first || is_new_call {
                    let is_negated = matches!(self.quality, Some((Cue::Not, 0..=1)));
                    let is_purpose = (self.is_purpose && self.verb.is_none())
                        || (self.link == Some(Link::To) && self.distance == 1)
                        || (self.verb == Some(Verb::Produce) && self.link.is_none())
                        || is_new_call;
                    *self = Self { verb: Some(verb), is_negated, is_purpose, ..self.cleared() };
                }
            }
            Token::Cue(Cue::Link(link)) => {
                if is_first {
                    *self = self.cleared();
                }
                self.is_export = self.verb == Some(Verb::Produce) && self.link.is_none();
                // The goal of a move stays one: "move it to the end of X".
                let keeps_goal = self.link == Some(Link::To) && link == Link::In;
                self.link = Some(if keeps_goal { Link::To } else { link });
                self.opens_with_place |= is_first && link == Link::In;
                let is_new_place = matches!(self.quality, Some((Cue::New, _))) && link == Link::In;
                if is_new_place {
                    self.verb = Some(Verb::Create);
                }
                (self.quality, self.distance) = (None, 0);
            }
            Token::Cue(Cue::Indefinite | Cue::Existing)
                if matches!(self.quality, Some((Cue::Not, 0))) => {}
            Token::Cue(
                cue @ (Cue::New | Cue::Existing | Cue::Not | Cue::Indefinite | Cue::Absent),
            ) => {
                self.quality = Some((cue, 0));
            }
            Token::Cue(Cue::Hedge(hedge)) => self.hedge = self.hedge.max(Some(hedge)),
            Token::Cue(Cue::Foreign) => self.hedge = self.hedge.max(Some(Hedge::Aside)),
            Token::Cue(Cue::Break) => {
                let is_change = matches!(
                    self.verb,
                    Some(Verb::Create | Verb::Write | Verb::Add | Verb::Edit(_))
                );
                *self = Self { is_purpose: is_change || self.is_purpose, ..self.cleared() };
            }
            Token::Word("should" | "must" | "shall" | "now") if self.verb.is_none() => {
                self.is_purpose = true;
            }
            Token::Dash | Token::Cell => *self = self.cleared(),
            Token::Cue(Cue::Purpose) => {
                *self = Self { is_purpose: self.has_verb(), ..self.cleared() }
            }
            Token::Arrow => {
                *self = Self { verb: Some(Verb::Move), link: Some(Link::To), ..self.cleared() };
            }
            Token::Comma
                if self.opens_with_place || matches!(self.quality, Some((Cue::Not, _))) =>
            {
                *self = self.cleared();
            }
            Token::Word(_) => {
                self.distance += 1;
                self.quality = (self.quality.map(|(cue, ago)| (cue, ago + 1)))
                    .filter(|&(_, ago)| ago <= Self::REACH_OF_ADJECTIVE);
            }
            _ => {}
        }
    }

    /// Takes the verb from later in the sentence, for languages that put it there.
    pub(super) fn with_verb(self, verb: Verb) -> Self {
        Self { verb: Some(verb), distance: 0, ..self }
    }

    /// Makes the name the place of what is created, where a particle after it says so.
    pub(super) fn placed_by(self, next: Option<&Token<'_>>) -> Self {
        let creates = matches!(self.verb, Some(Verb::Create | Verb::Write | Verb::Add));
        if creates && next == Some(&Token::Place) {
            Self { link: Some(Link::In), ..self }
        } else {
            self
        }
    }

    /// Whether "in" after the name may tell where it is to be used, and not where it is.
    pub(super) fn is_use(self) -> bool {
        matches!(
            self.verb,
            Some(Verb::Call | Verb::Use | Verb::Reuse | Verb::Add | Verb::Write | Verb::Produce)
        ) && self.link.is_none()
    }

    /// Whether the name that stands here is altered, and not just used.
    pub(super) fn changes(self) -> bool {
        use {Link::*, Verb::*};
        self.distance <= Self::REACH_OF_VERB
            && (self.opens_with_place && self.verb.is_none()
                || matches!(
                    (self.verb, self.link),
                    (Some(Edit(_) | Rename | Move), None | Some(In | From))
                        | (Some(Add | Write), Some(In | To))
                ))
    }

    /// What its verb says is to become of a name that stands here with this `stance`.
    pub(super) fn order(self, stance: Stance, is_path: bool, after: &[Token<'_>]) -> Option<Order> {
        use {Link::*, Verb::*};
        // "Remove the `a.rs` import" leaves the file.
        let is_object = self.link.is_none()
            && self.distance <= 1
            && !matches!(after.first(), Some(Token::Word(_)));
        let has_goal =
            matches!(after, [Token::Cue(Cue::Link(To)) | Token::Arrow, Token::Code { .. }, ..]);
        let is_near = self.distance <= Self::REACH_OF_VERB;
        let (deed, is_firm) = match (stance, self.verb, self.link) {
            (Stance::Denies | Stance::Relies(Reliance::Incidental | Reliance::Hedged), ..) => {
                return None;
            }
            (Stance::Creates, verb, link) => {
                (Deed::Create, is_path || link.is_none() || verb == Some(Rename))
            }
            (_, Some(Edit(Effect::Removes)), _) if is_object => (Deed::Delete, true),
            (_, Some(Rename | Move), _) if is_object && is_path && has_goal => (Deed::Delete, true),
            // What is copied from a file need not leave it changed.
            (_, Some(Move), Some(From)) => (Deed::Change, false),
            _ if self.changes() => (Deed::Change, is_path || is_object || self.opens_with_place),
            // "Create X with `f`" makes `f`, but a file after "with" is only used.
            (Stance::MayCreate, Some(Create | Write | Add | Edit(_) | Move), Some(With)) => {
                (Deed::Create, !is_path && self.distance <= 1)
            }
            (Stance::MayCreate, Some(Move), Some(To)) if is_path => (Deed::Create, is_near),
            (Stance::MayCreate, Some(Create | Write | Add), link) => {
                (Deed::Create, is_near && (is_path || link.is_none()))
            }
            (Stance::MayCreate, ..) => (Deed::Create, false),
            (Stance::Relies(_), ..) => (labelled_deed(after).filter(|_| is_path)?, true),
        };
        Some(Order::of(deed, is_firm))
    }

    /// Whether a name that stands here is where something goes, with no verb to say how.
    pub(super) fn gives_place(self) -> bool {
        self.is_blank()
            && !self.opens_with_place
            && self.distance == 0
            && matches!(self.link, Some(Link::In | Link::To))
    }

    pub(super) fn has_verb(self) -> bool {
        self.verb.is_some()
    }

    /// The stance towards a name that stands here, with `after` following it in its sentence.
    pub(super) fn stance(self, is_path: bool, after: &[Token<'_>]) -> Stance {
        let is_object =
            matches!(self.verb, Some(Verb::Edit(_) | Verb::Reuse | Verb::Call | Verb::Use))
                && self.link.is_none();
        let stance = match (self.quality, postscript(is_path, after)) {
            // "Modify the existing X (it does not exist)" still modifies it.
            (Some((Cue::Existing, _)), Some(Stance::Denies)) if is_object => {
                Stance::Relies(Reliance::Asserts)
            }
            (_, Some(stance @ (Stance::Denies | Stance::Creates))) => stance,
            (Some((Cue::Not | Cue::Absent, 0)), _) => Stance::Denies,
            (Some((Cue::New, _)), _) => Stance::Creates,
            (Some((Cue::Existing, 0..=1)), _) => Stance::Relies(Reliance::Asserts),
            (_, postscript) => match (self.by_verb(is_path), postscript) {
                (Stance::Relies(before), Some(Stance::Relies(after))) => {
                    Stance::Relies(before.max(after))
                }
                (Stance::MayCreate, Some(firm @ Stance::Relies(Reliance::Asserts))) => firm,
                (Stance::Relies(Reliance::Named), Some(other)) | (other, _) => other,
            },
        };
        match stance {
            Stance::Relies(_) if self.hedge.is_some() => Stance::Relies(Reliance::Hedged),
            Stance::Creates if self.is_negated => Stance::Relies(Reliance::Hedged),
            Stance::Relies(reliance) if self.is_negated => {
                Stance::Relies(reliance.min(Reliance::Named))
            }
            stance => stance,
        }
    }

    /// [`Frame::stance`], unless a denial goes on to create the name: "There is no X. Add it."
    pub(super) fn final_stance(
        self,
        is_path: bool,
        after: &[Token<'_>],
        next_sentence: &[Token<'_>],
    ) -> Stance {
        match self.stance(is_path, after) {
            Stance::Denies if !self.has_verb() && creates_it(after, next_sentence) => {
                Stance::Creates
            }
            stance => stance,
        }
    }

    /// How far the plan expects a name that it hedges about.
    pub(super) fn supposition(self, is_path: bool, after: &[Token<'_>]) -> Option<Hedge> {
        // "X is assumed to exist", "X probably exists".
        if let [Token::Cue(Cue::Hedge(Hedge::Assumption)), Token::Cue(Cue::Link(Link::To)), ..]
        | [Token::Cue(Cue::Hedge(_)), Token::Cue(Cue::Exists) | Token::Word("defined"), ..] =
            after.strip_prefix(&[Token::Word("is")]).unwrap_or(after)
        {
            return Some(Hedge::Assumption);
        }
        let hedge = self.hedge?;
        match (Self { hedge: None, ..self }).stance(is_path, after) {
            Stance::Relies(Reliance::Asserts) => Some(Hedge::Assumption),
            Stance::Relies(_) => Some(hedge),
            _ => None,
        }
    }

    /// Whether the words that create a name also say that it is not there yet.
    pub(super) fn calls_new(self, after: &[Token<'_>]) -> bool {
        let is_labelled = matches!(
            after,
            [
                Token::Open | Token::Dash | Token::Colon | Token::Cell,
                Token::Cue(Cue::New | Cue::Verb(Verb::Create)),
                ..
            ]
        );
        let is_object =
            self.verb == Some(Verb::Create) && self.link.is_none() && self.distance == 0;
        self.hedge.is_none()
            && (is_labelled || is_object || matches!(self.quality, Some((Cue::New, 0))))
    }

    fn by_verb(self, is_path: bool) -> Stance {
        use {Link::*, Reliance::*, Stance::*, Verb::*};
        let is_near = self.distance <= Self::REACH_OF_VERB;
        let is_one_of_many = matches!(self.quality, Some((Cue::Indefinite, _)));
        match (self.verb, self.link) {
            (Some(Create | Write | Add), None) if is_near => Creates,
            (Some(Rename), Some(To | With)) => Creates,
            (Some(Create | Write | Add | Produce), None | Some(With))
            | (Some(Move), Some(To | With))
            | (Some(Create | Write | Produce), Some(In | To)) => MayCreate,
            (Some(Edit(_)), Some(To | With)) if !is_path => MayCreate,
            _ if is_one_of_many && self.distance <= 1 => MayCreate,
            _ if !is_near => Relies(Named),
            (None, Some(In)) if self.opens_with_place => Relies(Edits),
            (Some(Edit(_) | Reuse | Rename | Move), None) => Relies(Edits),
            (Some(Edit(_) | Reuse | Rename | Move | Call), Some(In | From)) if is_path => {
                Relies(Edits)
            }
            (Some(Call | Use), None) | (Some(Call), Some(To)) if self.is_purpose => {
                Relies(if is_path { Leans } else { Adopts })
            }
            (Some(Call), None) | (Some(Add), Some(In | To | From)) => Relies(Calls),
            (Some(Use), Some(In | From)) if is_path => Relies(Calls),
            (Some(Use), None) | (Some(Call), Some(To)) | (_, Some(In | From)) => Relies(Leans),
            _ => Relies(Named),
        }
    }
}

/// Whether a name is created without being written again: "create it", "and must be added".
fn creates_it(after: &[Token<'_>], next_sentence: &[Token<'_>]) -> bool {
    const REACH: usize = 24;
    let same_subject =
        next_sentence.iter().take_while(|token| !matches!(token, Token::Code { .. }));
    let words: Vec<_> =
        after.iter().chain([&Token::Stop]).chain(same_subject).take(REACH).collect();
    (0..words.len()).any(|at| {
        let (before, next) = (&words[at.saturating_sub(2)..at], words.get(at + 1));
        let has_pronoun = matches!(next, Some(Token::Word("it" | "them" | "one")));
        let is_passive = matches!(before, [.., Token::Word("be" | "is")])
            || matches!((before, next), ([.., Token::Open], Some(Token::Cue(Cue::Link(_)))));
        let creates = match words[at] {
            Token::Cue(Cue::Verb(Verb::Create | Verb::Add)) => has_pronoun || is_passive,
            // "It is called" and "it is named" create nothing.
            Token::Cue(Cue::Verb(Verb::Write)) => has_pronoun,
            _ => false,
        };
        creates && !before.contains(&&Token::Cue(Cue::Not))
    })
}

/// "`a.rs` (modify)", "`a.rs`: add a field".
fn labelled_deed(after: &[Token<'_>]) -> Option<Deed> {
    let [
        Token::Open | Token::Dash | Token::Colon | Token::Cell,
        Token::Cue(Cue::Verb(verb)),
        rest @ ..,
    ] = after
    else {
        return None;
    };
    let is_alone = matches!(rest.first(), None | Some(Token::Close | Token::Cell));
    match verb {
        Verb::Edit(Effect::Removes) if is_alone => Some(Deed::Delete),
        Verb::Edit(_) | Verb::Add | Verb::Move | Verb::Rename => Some(Deed::Change),
        _ => None,
    }
}

/// What the words just after a name say of it: "X (new)", "X does not exist", "X: add a field".
fn postscript(is_path: bool, after: &[Token<'_>]) -> Option<Stance> {
    const REACH: usize = 3;
    let is_skipped = |token: &&Token<'_>| {
        matches!(token, Token::Place | Token::Cue(Cue::Noun(_) | Cue::Filler | Cue::Or))
    };
    let mut rest = after.iter().take(24).filter(|token| !is_skipped(token)).copied().peekable();
    // What is said after a list of names is said of each.
    let mut is_in_list = false;
    while rest.next_if(|token| matches!(token, Token::Code { .. } | Token::Comma)).is_some() {
        is_in_list = true;
    }
    let is_label =
        rest.next_if(|t| matches!(t, Token::Open | Token::Dash | Token::Colon | Token::Cell));
    let words: Vec<_> = rest.take(REACH + 1).collect();
    let ends = |at: usize| {
        matches!(
            words.get(at),
            None | Some(Token::Close | Token::Cell | Token::Comma | Token::Dash | Token::Colon)
        )
    };
    if is_label.is_some() {
        let names_file =
            after.iter().take(6).any(|token| *token == Token::Cue(Cue::Noun(Kind::Path)));
        // After a path, "(add helper)" and "(new type)" tell of its content.
        let tells_of_content = is_path
            && !names_file
            && after.iter().take(4).any(|token| matches!(token, Token::Cue(Cue::Noun(_))));
        let ends = |at| ends(at) && !tells_of_content;
        match words.first()? {
            Token::Cue(Cue::New | Cue::Verb(Verb::Create | Verb::Write))
                if ends(1) || names_file =>
            {
                return Some(Stance::Creates);
            }
            Token::Cue(Cue::Verb(Verb::Add)) if ends(1) => return Some(Stance::Creates),
            Token::Cue(Cue::New | Cue::Verb(Verb::Create | Verb::Write)) => {
                return Some(Stance::MayCreate);
            }
            Token::Cue(Cue::Existing) => return Some(Stance::Relies(Reliance::Asserts)),
            Token::Cue(Cue::Verb(Verb::Edit(_) | Verb::Move)) if is_path => {
                return Some(Stance::Relies(Reliance::Calls));
            }
            Token::Cue(Cue::Verb(Verb::Add)) if is_path => {
                return Some(Stance::Relies(Reliance::Leans));
            }
            _ => {}
        }
    } else if words.first() == Some(&Token::Arrow) && !is_in_list {
        return Some(Stance::Relies(Reliance::Leans));
    }
    let mut follows_copula = false;
    let mut is_negated = false;
    for word in words {
        match word {
            Token::Cue(Cue::Absent) => return Some(Stance::Denies),
            Token::Cue(Cue::Exists) if is_negated => return Some(Stance::Denies),
            Token::Cue(Cue::Exists) => {
                let goes_on_to_deny =
                    after.iter().take(8).any(|token| *token == Token::Cue(Cue::Absent));
                return Some(if goes_on_to_deny {
                    Stance::Denies
                } else {
                    Stance::Relies(Reliance::Asserts)
                });
            }
            Token::Cue(Cue::New | Cue::Verb(Verb::Create | Verb::Write | Verb::Add))
                if follows_copula =>
            {
                return Some(Stance::Creates);
            }
            Token::Word("is" | "are" | "be") => follows_copula = true,
            Token::Cue(Cue::Not) => is_negated = true,
            Token::Word(_)
            | Token::Cue(
                Cue::Break
                | Cue::Purpose
                | Cue::Verb(Verb::Produce)
                | Cue::Link(Link::To)
                | Cue::Indefinite,
            ) => {}
            _ => break,
        }
    }
    None
}
