//! What each step of a plan orders done, which an audit holds against the build.

use super::blocks::{Block, Form};
use super::cues::{Cue, Link, Verb};
use super::tokens::Token;
use super::{Reader, Stance};

/// How many tokens a list of names is followed for.
const LIST_REACH: usize = 32;
/// Words that leave a step to the builder's judgement.
#[rustfmt::skip]
const OPTIONAL: [&str; 10] = [
    "applicable", "appropriate", "feasible", "necessary", "needed", "optional", "optionally", "possible",
    "potentially", "skipped",
];
/// A task that opens with one of these leaves no trace in the files.
#[rustfmt::skip]
const TRACELESS: [&str; 19] = [
    "check", "commit", "confirm", "deploy", "do", "don't", "ensure", "inspect", "keep", "manual", "manually",
    "never", "no", "push", "read", "review", "run", "validate", "verify",
];

/// A heading, a paragraph, a list item, a table's row or a code fence.
pub struct Step {
    /// Its first line, from 1.
    pub line: usize,
    /// The same for all the steps under one heading.
    pub section: usize,
    /// What it is, if it opens with a check box.
    pub task: Option<Task>,
    /// Its first verb creates, alters or removes something.
    pub orders_change: bool,
    /// The names in it, in order.
    pub names: Vec<Named>,
}

/// A step with a check box.
pub struct Task {
    /// Its words, after the box.
    pub text: String,
    /// Whether the box is ticked.
    pub is_ticked: bool,
    /// Some word in it leaves it to the builder's judgement.
    pub is_optional: bool,
    /// It is to run, check or leave something, and so shows in no file.
    pub is_traceless: bool,
}

/// One name in a step.
#[derive(Clone, Copy)]
pub struct Named {
    /// Its place among the plan's claims.
    pub claim: usize,
    /// Its line, from 1.
    pub line: usize,
    /// What is to become of it, if anything.
    pub order: Option<Order>,
}

/// What a step says is to become of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    /// What is to be done.
    pub deed: Deed,
    /// The wording leaves no doubt of it.
    pub is_firm: bool,
    /// It stands at the start of its sentence, as in a list of files, and not in a discussion.
    pub is_upfront: bool,
}

impl Order {
    /// An order that opens its sentence.
    pub fn of(deed: Deed, is_firm: bool) -> Self {
        Self { deed, is_firm, is_upfront: true }
    }

    /// The order as the rest of its sentence leaves it. The name is at `at`.
    pub(super) fn within(
        self,
        sentence: &[Token<'_>],
        at: usize,
        is_path: bool,
        is_plain_word: bool,
    ) -> Self {
        const UPFRONT_TOKENS: usize = 3;
        let (before, after) = (&sentence[at.saturating_sub(LIST_REACH)..at], &sentence[at + 1..]);
        let is_conditional = has_condition(after)
            || matches!(
                after,
                [Token::Cue(Cue::Or), ..] | [Token::Open, Token::Cue(Cue::Hedge(_) | Cue::Or), ..]
            )
            || before.iter().rev().take(3).any(|it| matches!(it, Token::Cue(Cue::Or | Cue::Not)));
        // In "add the `Tab` toggle" and "`Enter` to select", it is a key or a label.
        let is_label = is_plain_word
            && matches!(
                after,
                [Token::Word(_) | Token::Cue(Cue::Purpose | Cue::Link(Link::Other)), ..]
                    | [Token::Cue(Cue::Link(Link::To)), Token::Word(_), ..]
            );
        let is_meant = (is_path && self.deed != Deed::Delete) || (is_object(before) && !is_label);
        let is_firm = self.is_firm
            && is_meant
            && !is_conditional
            && !is_optional(
                &sentence[at.saturating_sub(LIST_REACH)..sentence.len().min(at + LIST_REACH)],
            );
        Self { is_firm, is_upfront: at <= UPFRONT_TOKENS, ..self }
    }
}

/// Whether a name follows its verb, or opens its item, with only a list and its adjectives between.
fn is_object(before: &[Token<'_>]) -> bool {
    let is_listed = |token: &&Token<'_>| {
        use Cue::*;
        matches!(
            token,
            Token::Code { .. }
                | Token::Comma
                | Token::Cue(Filler | Noun(_) | New | Existing | Indefinite)
        )
    };
    let mut rest =
        before.iter().rev().skip_while(is_listed).skip_while(|it| matches!(it, Token::Word(_)));
    let opener = rest.find(|it| {
        !matches!(
            it,
            Token::Cue(Cue::Filler | Cue::Noun(_) | Cue::Indefinite | Cue::New | Cue::Existing)
        )
    });
    match opener {
        None | Some(Token::Colon | Token::Dash | Token::Cell) => true,
        // "For adds, `x`" has no object.
        Some(Token::Cue(Cue::Verb(_))) => {
            !matches!(rest.next(), Some(Token::Cue(Cue::Link(Link::Other))))
        }
        Some(Token::Cue(Cue::Link(link))) => matches!(link, Link::With | Link::To),
        Some(_) => false,
    }
}

/// What can be done to a file or a name. A later one says more of how it ends up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    /// It is altered, moved or added to.
    Change,
    /// It is made.
    Create,
    /// It is removed.
    Delete,
}

impl Reader<'_> {
    pub(super) fn begin_step(&mut self, block: &Block<'_>, tokens: &[Token<'_>]) {
        let section = self.plan.steps.last().map_or(0, |step| step.section)
            + usize::from(matches!(block.form, Form::Heading { .. }));
        let task = check_box(block.text).map(|(is_ticked, text)| Task {
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
            is_ticked,
            is_optional: is_optional(tokens) || has_condition(tokens),
            is_traceless: is_traceless(text),
        });
        let (line, orders_change) = (self.line_at(block.offset), orders_change(tokens));
        self.plan.steps.push(Step { line, section, task, orders_change, names: Vec::new() });
    }

    pub(super) fn add_to_step(&mut self, claim: usize, line: usize, stance: Stance) {
        let order = (stance == Stance::Creates).then_some(Order::of(Deed::Create, false));
        if let Some(step) = self.plan.steps.last_mut() {
            step.names.push(Named { claim, line, order });
        }
    }

    /// Says what is to become of the name that was noted last.
    pub(super) fn order_last(&mut self, order: Option<Order>) {
        if let Some(named) = self.plan.steps.last_mut().and_then(|step| step.names.last_mut()) {
            named.order = order;
        }
    }
}

/// Whether the box that opens `text` is ticked, and what follows it.
fn check_box(text: &str) -> Option<(bool, &str)> {
    let (mark, rest) = text.trim_start_matches(['#', ' ']).strip_prefix('[')?.split_once(']')?;
    let is_box = matches!(mark, " " | "x" | "X") && !rest.starts_with(['(', '[', ':']);
    is_box.then_some((mark != " ", rest))
}

fn is_optional(tokens: &[Token<'_>]) -> bool {
    tokens.iter().any(|token| matches!(token, Token::Word(word) if is_among(word, &OPTIONAL)))
}

/// Whether the clause that `tokens` open has an "if", or the like.
fn has_condition(tokens: &[Token<'_>]) -> bool {
    let ends = |token: &&Token<'_>| {
        matches!(token, Token::Colon | Token::Dash | Token::Open | Token::Comma | Token::Stop)
    };
    tokens
        .iter()
        .take(LIST_REACH)
        .take_while(|it| !ends(it))
        .any(|it| matches!(it, Token::Cue(Cue::Hedge(_))))
}

/// A label, such as "Step 2:" or "T014 [P]", may come before the verb.
fn is_traceless(task: &str) -> bool {
    let words = task
        .split_whitespace()
        .filter(|word| !word.contains(|c: char| c.is_ascii_digit() || c == '['));
    let mut words = words
        .map(|word| word.trim_matches(|c: char| !c.is_alphabetic()))
        .filter(|word| !word.is_empty());
    words
        .find(|word| !is_among(word, &["step", "task", "final"]))
        .is_some_and(|word| is_among(word, &TRACELESS))
}

fn orders_change(tokens: &[Token<'_>]) -> bool {
    use Verb::*;
    matches!(
        tokens.iter().find(|token| matches!(token, Token::Cue(Cue::Verb(_)))),
        Some(Token::Cue(Cue::Verb(Create | Write | Add | Rename | Move | Edit(_))))
    )
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|it| word.eq_ignore_ascii_case(it))
}
