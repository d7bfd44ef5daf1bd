//! Makes a run's edits to a text that may have changed since, and may have some of them already.

use std::borrow::Cow;
use std::collections::BTreeSet;

use descartes_plan::masks::MASK;

const SHOWN_CHARS: usize = 80;
/// How much of the text on each side of an edit tells its place from others.
const CONTEXT_BYTES: usize = 24;
const MOST_COMPARED_WORDS: usize = 32;

/// One edit. An empty `find` appends.
pub(crate) struct Edit<'a> {
    pub(crate) find: &'a str,
    pub(crate) replace: &'a str,
}

/// Why an edit cannot be made.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Misfit {
    #[error("it no longer has {0:?}")]
    Gone(String),
    #[error("it has {0:?} more than once")]
    Repeated(String),
    #[error("the edit to {0:?} holds a masked secret")]
    Masked(String),
    #[error("it already has something like {0:?}")]
    Reworded(String),
}

/// An edit, and what the run's plan looked like where it was made. All of it is [`unticked`].
struct Placed {
    find: String,
    replace: String,
    /// The new text with its own boxes as the run wrote them.
    written: String,
    left: String,
    right: String,
    /// The whole plan before the edit.
    before: String,
}

/// `text` with each of `edits` that it lacks, and how many that was. They were made to `original`.
pub(crate) fn redo(
    text: &str,
    original: &str,
    edits: &[Edit<'_>],
) -> Result<(String, usize), Misfit> {
    let newline = newline_of(text);
    let mut plan = unticked(&ending_in(original, newline));
    let edits = Vec::from_iter(edits.iter().map(|edit| Placed::made_in(&mut plan, edit, newline)));

    // An edit may rewrite an earlier one's words, so the last is undone first.
    let mut undone = unticked(text);
    let mut missing = Vec::from_iter(edits.iter().rev().filter(|edit| !edit.undo(&mut undone)));
    missing.reverse();

    let mut text = text.to_owned();
    missing.iter().try_for_each(|edit| edit.make(&mut text, newline))?;
    Ok((text, missing.len()))
}

impl Placed {
    fn made_in(plan: &mut String, edit: &Edit<'_>, newline: Option<&str>) -> Self {
        let written = ending_in(edit.replace, newline).into_owned();
        let (find, replace, before) =
            (unticked(&ending_in(edit.find, newline)), unticked(&written), plan.clone());
        let (left, right) =
            before.split_once(&find).filter(|_| !find.is_empty()).unwrap_or_default();
        let left =
            left[left.ceil_char_boundary(left.len().saturating_sub(CONTEXT_BYTES))..].to_owned();
        let right = right[..right.floor_char_boundary(CONTEXT_BYTES)].to_owned();
        make(plan, &find, &replace, newline);
        Self { find, replace, written, left, right, before }
    }

    /// Takes the edit out of `text`, and returns whether it was there.
    fn undo(&self, text: &mut String) -> bool {
        let in_place = |middle: &str| [&self.left, middle, &self.right].concat();
        let (old, new) = (in_place(&self.find), in_place(&self.replace));
        let count = |text: &str, part: &str| text.matches(part).count();
        // Where one holds the other, as at the end of the plan, only the longer tells.
        let is_in_place = !self.find.is_empty()
            && text.contains(&new)
            && (new.contains(&old) || !text.contains(&old));
        if is_in_place {
            *text = text.replacen(&new, &old, 1);
            return true;
        }
        let is_gained = !self.replace.is_empty()
            && count(text, &self.replace) > count(&self.before, &self.replace);
        let is_made = is_gained && (self.replace.contains(&self.find) || !text.contains(&old));
        if is_made && count(text, &self.replace) == 1 {
            *text = text.replacen(&self.replace, &self.find, 1);
        }
        is_made
    }

    fn make(&self, text: &mut String, newline: Option<&str>) -> Result<(), Misfit> {
        let shown = |text: &str| text.trim().chars().take(SHOWN_CHARS).collect();
        let plain = unticked(text);
        let Some(start) = plain.find(&self.find) else {
            return Err(Misfit::Gone(shown(&self.find)));
        };
        if self.replace.contains(MASK) && !self.find.contains(MASK) {
            return Err(Misfit::Masked(shown(&self.find)));
        } else if self.is_reworded_in(&plain) {
            return Err(Misfit::Reworded(shown(&self.replace)));
        } else if self.find.is_empty() {
            make(text, "", &self.written, newline);
            return Ok(());
        } else if plain.rfind(&self.find) != Some(start) {
            return Err(Misfit::Repeated(shown(&self.find)));
        }
        // What the edit leaves as it is keeps the user's ticks.
        let same = |pair: &(char, char)| pair.0 == pair.1;
        let heads = self.find.chars().zip(self.replace.chars());
        let head: usize = heads.take_while(same).map(|it| it.0.len_utf8()).sum();
        let tails = self.find[head..].chars().rev().zip(self.replace[head..].chars().rev());
        let tail: usize = tails.take_while(same).map(|it| it.0.len_utf8()).sum();
        text.replace_range(
            start + head..start + self.find.len() - tail,
            &self.written[head..self.written.len() - tail],
        );
        Ok(())
    }

    /// Whether the edit only adds words, and `text` has gained half of those by itself. Then it was
    /// made and reworded, and to make it again would say the same thing twice.
    fn is_reworded_in(&self, text: &str) -> bool {
        let count = |text: &str, word: &str| {
            text.split(|c: char| !c.is_alphanumeric()).filter(|it| *it == word).count()
        };
        let added = self.replace.replacen(&self.find, "", 1);
        let words = BTreeSet::from_iter(
            added.split(|c: char| !c.is_alphanumeric()).filter(|it| it.len() > 1),
        );
        let words = Vec::from_iter(words.into_iter().take(MOST_COMPARED_WORDS));
        let gained = words.iter().filter(|word| count(text, word) > count(&self.before, word));
        self.replace.contains(&self.find)
            && text != self.before
            && !words.is_empty()
            && 2 * gained.count() >= words.len()
    }
}

/// Ticking a task changes no word of it, and no offset.
fn unticked(text: &str) -> String {
    text.replace("[x]", "[ ]").replace("[X]", "[ ]")
}

/// Makes one edit. What it appends stands on lines of its own.
pub(crate) fn make(plan: &mut String, find: &str, replace: &str, newline: Option<&str>) {
    if find.is_empty() {
        end_line(plan, newline);
        plan.push_str(replace);
        end_line(plan, newline);
    } else {
        *plan = plan.replacen(find, replace, 1);
    }
}

pub(crate) fn end_line(text: &mut String, newline: Option<&str>) {
    if !text.ends_with(['\n', '\r']) {
        text.push_str(newline.unwrap_or("\n"));
    }
}

/// The ending that most of the text's lines have.
pub(crate) fn newline_of(text: &str) -> Option<&'static str> {
    match (text.matches("\r\n").count(), text.matches('\n').count()) {
        (_, 0) => text.contains('\r').then_some("\r"),
        (both, feeds) => Some(if 2 * both > feeds { "\r\n" } else { "\n" }),
    }
}

pub(crate) fn ending_in<'a>(text: &'a str, newline: Option<&str>) -> Cow<'a, str> {
    newline.map_or(text.into(), |newline| {
        text.replace("\r\n", "\n").replace(['\r', '\n'], newline).into()
    })
}
