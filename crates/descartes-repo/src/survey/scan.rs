//! Looks for all of a plan's names at once, in one pass over a text.

use aho_corasick::BuildError;
use descartes_syntax::guess::{self, LONGEST_LINE};
use descartes_syntax::{Outline, Role};
use rustc_hash::FxHashMap;

use super::finder::Finder;
use super::sampler::Match;

/// What a text holds of one literal.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sighting {
    /// The first of its most telling occurrences as a whole word.
    pub(crate) best: Option<Occurrence>,
    /// How many times it is a whole word, and how many of those define it.
    pub(crate) words: usize,
    pub(crate) definitions: usize,
    pub(super) edges: Edges,
}

#[derive(Clone, Copy)]
pub(crate) struct Occurrence {
    pub(crate) role: Role,
    pub(crate) line: usize,
    offset: usize,
}

/// What stands beside a literal, in any of its occurrences.
#[derive(Clone, Copy, Default)]
pub(super) struct Edges {
    pub(super) space_before: bool,
    pub(super) space_after: bool,
    pub(super) bracket_after: bool,
}

impl Edges {
    pub(super) fn join(&mut self, other: Self) {
        self.space_before |= other.space_before;
        self.space_after |= other.space_after;
        self.bracket_after |= other.bracket_after;
    }
}

/// Each literal that occurs, by its index.
pub(crate) type Sightings = Vec<(usize, Sighting)>;

pub(crate) struct Scanner(Finder);

impl Scanner {
    pub(crate) fn new(literals: &[String]) -> Result<Self, BuildError> {
        Finder::new(&Vec::from_iter(literals.iter().map(String::as_str))).map(Self)
    }

    /// Without the text's outline, what each occurrence is has to be guessed from its line.
    pub(crate) fn scan(&self, text: &str, outline: Option<&Outline>) -> Sightings {
        let mut seen: FxHashMap<usize, Sighting> = FxHashMap::default();
        for Match { pattern, start, end } in self.0.find_all(text.as_bytes()) {
            seen.entry(pattern).or_default().add(text, start, end, outline);
        }
        let mut sightings = Vec::from_iter(seen);
        sightings.sort_unstable_by_key(|(_, sighting)| sighting.best.map(|best| best.offset));
        let (mut counted, mut line) = (0, 1);
        for best in sightings.iter_mut().filter_map(|(_, sighting)| sighting.best.as_mut()) {
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..best.offset]).count();
            (counted, best.line) = (best.offset, line);
        }
        sightings
    }

    /// The words of `text` that hold one of the literals.
    pub(crate) fn words_around<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let is_part = |byte: &&u8| is_word_byte(**byte) || **byte == b'-';
        self.0.find_all(text.as_bytes()).into_iter().map(move |Match { start, end, .. }| {
            let left = text.as_bytes()[..start].iter().rev().take(60).take_while(is_part).count();
            let right = text.as_bytes()[end..].iter().take(60).take_while(is_part).count();
            &text[start - left..end + right]
        })
    }
}

impl Sighting {
    fn add(&mut self, text: &str, start: usize, end: usize, outline: Option<&Outline>) {
        let (before, after) = (text.as_bytes()[..start].last(), text.as_bytes().get(end));
        self.edges.join(Edges {
            space_before: before == Some(&b' '),
            space_after: after == Some(&b' '),
            bracket_after: after == Some(&b'('),
        });
        if !is_whole_word(text, start, end) {
            return;
        }
        self.words += 1;
        let known = self.best.map(|best| best.role);
        let role = match outline {
            Some(outline) => outline.role_at(start),
            // This spares most uses of a name the reading of their line.
            None if known >= Some(Role::Use) && !may_be_declared(text, start, end) => return,
            None => guessed_role(text, start, end),
        };
        self.definitions += usize::from(role == Role::Definition);
        if Some(role) > known {
            self.best = Some(Occurrence { role, line: 0, offset: start });
        }
    }
}

/// Where `text` has `word` as a whole word, and as what.
pub(crate) fn occurrences(
    text: &str,
    word: &str,
    outline: Option<&Outline>,
) -> impl Iterator<Item = (usize, Role)> {
    let starts = memchr::memmem::find_iter(text.as_bytes(), word);
    starts.filter(|&start| is_whole_word(text, start, start + word.len())).map(move |start| {
        let guess = || guessed_role(text, start, start + word.len());
        (start, outline.map_or_else(guess, |outline| outline.role_at(start)))
    })
}

/// `top` is no word of `border-top`, nor of `top_level`.
fn is_whole_word(text: &str, start: usize, end: usize) -> bool {
    let joins = |near: Option<&u8>, far: Option<&u8>| match near {
        Some(b'-') => far.is_some_and(u8::is_ascii_alphabetic),
        _ => near.is_some_and(|byte| is_word_byte(*byte)),
    };
    let (mut before, mut after) =
        (text.as_bytes()[..start].iter().rev(), text.as_bytes()[end..].iter());
    !joins(before.next(), before.next()) && !joins(after.next(), after.next())
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn guessed_role(text: &str, start: usize, end: usize) -> Role {
    let bytes = text.as_bytes();
    let from = start.saturating_sub(LONGEST_LINE + 1);
    let to = bytes.len().min(start + LONGEST_LINE + 1);
    let opens = memchr::memrchr(b'\n', &bytes[from..start]).map_or(from, |at| from + at + 1);
    let closes = memchr::memchr(b'\n', &bytes[start..to]).map_or(to, |at| start + at);
    if closes - opens > LONGEST_LINE {
        Role::Use
    } else if guess::is_comment(&text[opens..start]) {
        Role::Comment
    } else if may_be_declared(text, start, end)
        && guess::declared_name(&text[opens..closes]) == Some(&text[start..end])
    {
        Role::Definition
    } else {
        Role::Use
    }
}

fn may_be_declared(text: &str, start: usize, end: usize) -> bool {
    let before = &text.as_bytes()[..start];
    (matches!(before.last(), None | Some(b' ' | b'\t' | b'\n' | b'*' | b'&' | b':'))
        || before.ends_with(b" self."))
        && !matches!(text.as_bytes().get(end), Some(b'.' | b',' | b')'))
}
