//! A plan as steps: what each is, and which names stand in it.

use super::blocks::{Block, Form};
use super::cues::{Cue, Verb};
use super::deed::{Deed, Order};
use super::mood::{is_among, is_inflected, is_optional};
use super::tokens::Token;
use super::{Reader, Stance};

/// A step that opens with one of these leaves no trace in the files.
const TRACELESS: &str = "ask check commit confirm deploy do don't get inspect investigate keep leave manual \
    manually merge never no open push read review run test verify";
/// Orders to change the code that are no cues, since they say little of whether a name exists.
const ALTERING: &str = "cache call decrease describe disable document drop enable explain export expose extract \
    guard handle hook increase log lower make mention pass raise reduce regenerate say set simplify switch teach \
    validate wire wrap";
/// What comes before a step's own words.
const LABELS: &str = "final phase step task";
/// Under a heading with one of these, a plan explains itself or looks further ahead.
const ASIDES: &str = "alternatives background context current currently history next optional post-completion \
    revert risks rollback verification";

/// A heading, a paragraph, a list item, a table's row or a code fence.
pub struct Step {
    /// Its first line, from 1.
    pub line: usize,
    /// The same for all the steps under one heading.
    pub section: usize,
    /// What it is.
    pub form: StepForm,
    /// What its opening asks for.
    pub work: Work,
    /// What it is, if it opens with a check box.
    pub task: Option<Task>,
    /// The names in it, in order.
    pub names: Vec<Named>,
    /// The level of the heading that sets it aside.
    aside_under: Option<usize>,
}

/// What sort of block a step is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepForm {
    /// A heading.
    Heading,
    /// A paragraph or a list item.
    Prose,
    /// A table's head, or one of its rows.
    Row,
    /// A code fence.
    Fence,
}

/// What the opening of a step asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    /// To create, alter or remove something. For a row, its table's head says that.
    Change,
    /// To run, check or leave something, which shows in no file.
    Traceless,
    /// It does not say.
    Unknown,
}

/// A step with a check box.
pub struct Task {
    /// Its words, after the box.
    pub text: String,
    /// Whether the box is ticked.
    pub is_ticked: bool,
    /// It is left to the builder's judgement.
    pub is_optional: bool,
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

impl Step {
    /// Whether it stands under a heading such as "Background" or "Rollback".
    pub fn is_aside(&self) -> bool {
        self.aside_under.is_some()
    }
}

impl Reader<'_> {
    pub(super) fn begin_step(&mut self, block: &Block<'_>, tokens: &[Token<'_>]) {
        let last = self.plan.steps.last();
        let (mut section, mut aside_under) =
            last.map_or((0, None), |it| (it.section, it.aside_under));
        let task = check_box(block.text).map(|(is_ticked, text)| Task {
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
            is_ticked,
            is_optional: is_optional(tokens),
        });
        let mut work = work(task.as_ref().map_or(block.text, |task| &task.text));
        let form = match block.form {
            Form::Heading { level } => {
                // "Add a context menu" sets nothing aside, and nor does the plan's title.
                let is_aside = level > 1 && work != Work::Change && sets_aside(block.text);
                aside_under =
                    aside_under.filter(|&above| above < level).or(is_aside.then_some(level));
                section += 1;
                StepForm::Heading
            }
            Form::TableHead => {
                let has_changes = tokens.iter().any(|it| {
                    matches!(
                        it,
                        Token::Cue(Cue::Verb(Verb::Edit(_))) | Token::Word("changes" | "Changes")
                    )
                });
                work = if has_changes { Work::Change } else { Work::Unknown };
                StepForm::Row
            }
            Form::TableRow => {
                work = last.map_or(Work::Unknown, |it| it.work);
                StepForm::Row
            }
            Form::Prose { .. } => StepForm::Prose,
            Form::Fence { .. } => StepForm::Fence,
        };
        let line = self.line_at(block.offset);
        self.plan.steps.push(Step {
            line,
            section,
            form,
            work,
            task,
            names: Vec::new(),
            aside_under,
        });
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

/// "Task 9: Final verification" does, and "Task 4: History is written at once" does not.
fn sets_aside(heading: &str) -> bool {
    let is_task = words(heading).next().is_some_and(|it| is_among(it, LABELS));
    let has_subject = is_task && words(heading).count() > 3;
    words(heading).any(|it| is_among(it, if has_subject { "optional" } else { ASIDES }))
}

/// A label, such as "Step 2:" or "T014 [P]", may come before the verb.
fn work(step: &str) -> Work {
    use Verb::*;
    let Some(verb) = words(step).find(|word| !is_among(word, LABELS)) else {
        return Work::Unknown;
    };
    match super::cues::of(&verb.to_lowercase()) {
        _ if is_among(verb, TRACELESS) || step.trim_start().starts_with("~~") => Work::Traceless,
        _ if is_among(verb, ALTERING) => Work::Change,
        Some(Cue::Verb(Create | Write | Add | Rename | Move | Edit(_))) if !is_inflected(verb) => {
            Work::Change
        }
        _ => Work::Unknown,
    }
}

/// The plain words of a text, less its numbers and its labels in brackets.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let plain = text
        .split_whitespace()
        .filter(|word| !word.contains(|c: char| c.is_ascii_digit() || c == '['));
    plain
        .map(|word| word.trim_matches(|c: char| !c.is_alphabetic() && c != '`'))
        .filter(|word| !word.is_empty())
}
