//! Edits: the only way in which a plan changes.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use descartes_plan::files;

use super::{LineIndex, Plan, Span, Splice, block};
use crate::limits;
use crate::text::{self, Squeezed};

/// The most places that one edit changes.
const MOST_PLACES: usize = 200;
const SENTENCE_WORDS: usize = 8;
/// What prose can gain or lose at a word's edge and still say the same.
const DECORATION: &str = ".,;:!?*_`\"'#()[]‘’“”…—–。，、";

/// Why an edit was not applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum EditError {
    #[error("`find` does not occur in the plan as it now stands; copy it exactly")]
    NotFound,
    #[error("`find` occurs more than once; include more of the text around it, or set `all`")]
    Ambiguous,
    #[error("`find` occurs more than 200 times; include more of the text around it")]
    TooMany,
    #[error("it changes nothing but spacing or punctuation; change what the plan says")]
    NoChange,
    #[error("it would leave the plan empty or over 1 MiB")]
    BadSize,
    #[error("the marked block is the program's to write")]
    TouchesBlock,
    #[error("it crosses, changes or adds a `descartes:file` line; edit each file's text by itself")]
    TouchesBoundary,
}

/// An edit as it was made: with the plan's own line endings, and a `find` that occurred once.
#[derive(Clone, Debug)]
pub(crate) struct Applied {
    /// The revision that it was made to.
    pub(super) revision: usize,
    pub(crate) find: String,
    pub(crate) replace: String,
    /// The text that took `find`'s place.
    pub(crate) span: Span,
    /// It says more than the text that it replaced, and not just something else.
    pub(crate) adds: bool,
}

impl Plan {
    /// Replaces the one occurrence of `find`, or `all` of them, or appends if it is empty.
    pub(crate) fn edit(
        &mut self,
        find: &str,
        replace: &str,
        all: bool,
    ) -> Result<Vec<Applied>, EditError> {
        if block::has_marker(replace) {
            return Err(EditError::TouchesBlock);
        }
        // What an edit leaves can form a boundary with the text around it.
        let mut edited = self.clone();
        let made = edited.edit_unguarded(find, replace, all)?;
        if edited.body.trim().is_empty() {
            return Err(EditError::BadSize);
        }
        let names = |plan| files::split(plan).into_iter().map(|file| file.name);
        if !names(&self.body).eq(names(&edited.body)) {
            return Err(EditError::TouchesBoundary);
        }
        *self = edited;
        Ok(made)
    }

    fn edit_unguarded(
        &mut self,
        find: &str,
        replace: &str,
        all: bool,
    ) -> Result<Vec<Applied>, EditError> {
        if find.is_empty() {
            return self.append(replace).map(|applied| vec![applied]);
        }
        let (places, replace) = self.places(find, replace);
        let places = self.within_files(places)?;
        match places.len() {
            0 => return Err(EditError::NotFound),
            2.. if !all => return Err(EditError::Ambiguous),
            count if count > MOST_PLACES => return Err(EditError::TooMany),
            _ => {}
        }
        let changes: Vec<_> =
            places.into_iter().map(|place| (self.fitted(replace, &place), place)).collect();
        if !changes.iter().any(|(new, place)| self.changes_words(place, new)) {
            return Err(EditError::NoChange);
        }
        let removed: usize = changes.iter().map(|(_, place)| place.len()).sum();
        let added: usize = changes.iter().map(|(new, _)| new.len()).sum();
        if self.body.len() - removed + added > limits::PLAN_BYTES {
            return Err(EditError::BadSize);
        }
        // From the end, so that the places still to be changed do not move.
        Ok(changes.into_iter().rev().map(|(new, place)| self.replace(place, &new)).collect())
    }

    /// The places that lie in a file's text. A file's name in its boundary is no place.
    fn within_files(&self, mut places: Vec<Range<usize>>) -> Result<Vec<Range<usize>>, EditError> {
        let files = files::split(&self.body);
        if files.is_empty() || places.is_empty() || places.len() > MOST_PLACES {
            return Ok(places);
        }
        places.retain(|place| files.iter().any(|file| holds(&file.range(), place)));
        if places.is_empty() { Err(EditError::TouchesBoundary) } else { Ok(places) }
    }

    /// `new` with the line endings of its file, and with one more if a boundary comes next.
    fn fitted(&self, new: &str, place: &Range<usize>) -> String {
        let newline = self.newline_at(place.start);
        let new = with_newlines(new, newline);
        let last = if new.is_empty() { &self.body[..place.start] } else { &new };
        let ends_file = files::split(&self.body).iter().any(|it| it.boundary.start == place.end);
        if ends_file && !last.ends_with('\n') { new + newline } else { new }
    }

    /// Where `find` stands, and what goes there. A copy that was wrapped anew is found too.
    fn places<'a>(&self, find: &str, replace: &'a str) -> (Vec<Range<usize>>, &'a str) {
        let mut forms: BTreeSet<_> =
            self.newlines.iter().map(|newline| with_newlines(find, newline)).collect();
        if self.body.contains(find) && (forms.len() == 1 || !forms.contains(find)) {
            forms = BTreeSet::from([find.to_owned()]);
        }
        let exact = forms.iter().flat_map(|form| self.body.match_indices(form));
        let mut places: Vec<_> =
            exact.map(|(at, form)| at..at + form.len()).take(MOST_PLACES + 1).collect();
        places.sort_by_key(|place| place.start);
        places.dedup_by(|next, first| next.start < first.end);
        let needle = text::squeeze(find);
        if !places.is_empty() || needle.is_empty() {
            return (places, replace);
        }
        places.extend(Squeezed::new(&self.body).find_all(&needle).take(MOST_PLACES + 1));
        // Such a place leaves out the space around `find`, which therefore stays.
        let replace =
            if find.starts_with(char::is_whitespace) { replace.trim_start() } else { replace };
        (places, if find.ends_with(char::is_whitespace) { replace.trim_end() } else { replace })
    }

    fn append(&mut self, text: &str) -> Result<Applied, EditError> {
        let newline = self.newline_at(self.body.len());
        let text = with_newlines(text, newline);
        if words(&text).is_empty() {
            return Err(EditError::NoChange);
        }
        let gap = if self.body.ends_with('\n') { "" } else { newline };
        let ending = if text.ends_with('\n') { "" } else { newline };
        let (end, inserted) = (self.body.len(), format!("{gap}{text}{ending}"));
        if end + inserted.len() > limits::PLAN_BYTES {
            return Err(EditError::BadSize);
        }
        let revision = self.revision();
        self.splice(end..end, &inserted);
        let span = self.span(end + gap.len()..self.body.len());
        Ok(Applied { revision, find: String::new(), replace: text, span, adds: true })
    }

    fn replace(&mut self, place: Range<usize>, new: &str) -> Applied {
        let wide = self.unique_around(&place);
        let (before, after) =
            (&self.body[wide.start..place.start], &self.body[place.end..wide.end]);
        let (find, replace) = (self.body[wide].to_owned(), [before, new, after].concat());
        let adds = adds_to(&self.body[place.clone()], new);
        let revision = self.revision();
        self.splice(place.clone(), new);
        let span = self.span(place.start..place.start + new.len());
        Applied { revision, find, replace, span, adds }
    }

    /// Widens a place until its text occurs once, so that anyone can repeat the edit on a copy.
    /// What it then has of its own file occurs once in that file.
    fn unique_around(&self, place: &Range<usize>) -> Range<usize> {
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let (mut wide, mut reach) = (place.clone(), 8);
        let file =
            files::split(&self.body).iter().map(files::File::range).find(|it| holds(it, place));
        loop {
            let is_unique_in = |whole: &Range<usize>| {
                let text = &self.body[wide.start.max(whole.start)..wide.end.min(whole.end)];
                let whole = &self.body[whole.clone()];
                whole.find(text) == whole.rfind(text)
            };
            if is_unique_in(&(0..self.body.len())) && file.iter().all(is_unique_in) {
                return wide;
            }
            let before =
                &self.body[..self.body.floor_char_boundary(wide.start.saturating_sub(reach))];
            let after = &self.body[self.body.ceil_char_boundary(wide.end + reach)..];
            // Whole words, since the next reader is shown this text.
            wide = before.trim_end_matches(in_word).len()
                ..self.body.len() - after.trim_start_matches(in_word).len();
            reach *= 2;
        }
    }

    fn splice(&mut self, place: Range<usize>, new: &str) {
        let (changed, inserted) = self.difference(&place, new);
        let splice = Splice { replaced: changed, new_len: inserted.len() };
        self.body = [&self.body[..place.start], new, &self.body[place.end..]].concat().into();
        (self.lines, self.sentences) = (LineIndex::of(&self.body), Arc::default());
        self.splices.push(splice);
    }

    /// A replacement without the ends that it leaves as they are.
    fn difference<'a>(&self, place: &Range<usize>, new: &'a str) -> (Range<usize>, &'a str) {
        fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
            pairs.take_while(|(old, new)| old == new).map(|(old, _)| old.len_utf8()).sum()
        }
        let old = &self.body[place.clone()];
        let tail = shared(old.chars().rev().zip(new.chars().rev()));
        let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
        let head = shared(old.chars().zip(new.chars()));
        (place.start + head..place.end - tail, &new[head..])
    }

    /// In code every mark counts, and so does indentation. In prose only the words do.
    fn changes_words(&self, place: &Range<usize>, new: &str) -> bool {
        let old = &self.body[place.clone()];
        let at = self.difference(place, new).0.start;
        let line = descartes_plan::lines(&self.body).take_while(|line| line.offset <= at).last();
        let (is_fenced, before) =
            line.map_or((false, ""), |line| (line.is_code, &self.body[line.offset..at]));
        if text::squeeze(old) == text::squeeze(new) {
            let is_indent = before.trim().is_empty() && old.lines().count() == new.lines().count();
            return is_fenced && is_indent && old != new;
        }
        is_fenced || before.matches('`').count() % 2 == 1 || words(old) != words(new)
    }
}

fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn with_newlines(text: &str, newline: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', newline)
}

/// Whether `new` keeps every word of `old`, or is longer by a sentence.
fn adds_to(old: &str, new: &str) -> bool {
    let (old, new) = (words(old), words(new));
    let mut rest = new.iter();
    new.len() >= old.len() + SENTENCE_WORDS || old.iter().all(|word| rest.any(|it| it == word))
}

fn words(text: &str) -> Vec<String> {
    let bare = text.split_whitespace().map(|word| word.trim_matches(|c| DECORATION.contains(c)));
    // A hyphen joins two words, but it also opens a flag and negates a number.
    let unhyphenated = bare.flat_map(|word| {
        let is_compound = word.starts_with(char::is_alphabetic);
        word.split(move |c| c == '-' && is_compound)
    });
    unhyphenated.filter(|word| !word.is_empty()).map(text::fold_case).collect()
}
