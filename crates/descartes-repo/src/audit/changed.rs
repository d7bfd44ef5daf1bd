//! One changed file, and the names on the lines that it gained and lost.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

use descartes_syntax::guess::{self, places};
use descartes_syntax::{Definition, Language, Outline, Role};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::spelling::is_prose;

/// What a stub has for a body, in lower case.
const PLACEHOLDERS: [&str; 4] = ["todo!", "unimplemented", "notimplemented", "not implemented"];
/// The whole lines that stand for a function's body.
const EMPTY_BODIES: [&str; 2] = ["pass", "..."];

pub(super) struct Changed {
    /// `None` if the file is new.
    pub(super) old_path: Option<String>,
    /// `None` if it was deleted.
    pub(super) new_path: Option<String>,
    pub(super) before: Version,
    pub(super) after: Version,
}

/// A file's text on one side of the change.
pub(super) struct Version {
    pub(super) text: String,
    /// The lines that the other side lacks.
    own_lines: Vec<Range<usize>>,
    /// The hashes of the words on those lines, which rule most names out at a glance.
    own_words: FxHashSet<u64>,
    language: Option<Language>,
    is_prose: bool,
    outline: OnceLock<Option<Outline>>,
}

/// A name where it stands.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub(super) role: Role,
    pub(super) offset: usize,
}

impl Changed {
    pub(super) fn new(
        old_path: Option<&str>,
        new_path: Option<&str>,
        before: String,
        after: String,
    ) -> Self {
        let path = new_path.or(old_path).unwrap_or_default();
        let (lost, gained) = (lines_only_in(&before, &after), lines_only_in(&after, &before));
        Self {
            old_path: old_path.map(str::to_owned),
            new_path: new_path.map(str::to_owned),
            before: Version::new(path, before, lost),
            after: Version::new(path, after, gained),
        }
    }

    /// Today's path, or the last that it had.
    pub(super) fn path(&self) -> &str {
        self.paths().next().unwrap_or_default()
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.new_path.iter().chain(&self.old_path).map(String::as_str)
    }

    /// What became of it, in words.
    pub(super) fn fate(&self) -> String {
        match (&self.old_path, &self.new_path) {
            (Some(old), Some(new)) if old != new => format!("{old} was moved to {new}"),
            (Some(_), Some(path)) => format!("{path} was changed"),
            (None, _) => format!("{} was created", self.path()),
            (Some(path), None) => format!("{path} was deleted"),
        }
    }

    /// Whether the definition of `name`, or of a member of it, is not as it was.
    pub(super) fn redefines(&self, name: &str, owner: Option<&str>) -> bool {
        let is_defined = |at| role_by_line(&self.after.text, at, name) == Role::Definition;
        let lines =
            |version| Version::definitions(version, name, owner).into_iter().flat_map(str::lines);
        // Parsing is slow, and most files that have a name only use it.
        let may_define = || {
            places(&self.after.text, name)
                .any(|at| is_defined(at) || opens_line(&self.after.text, at))
        };
        !self.after.is_prose && may_define() && !lines(&self.after).eq(lines(&self.before))
    }
}

impl Version {
    fn new(path: &str, text: String, own_lines: Vec<Range<usize>>) -> Self {
        let words = own_lines.iter().flat_map(|line| words(&text[line.clone()]));
        Self {
            own_words: words.map(|word| FxBuildHasher.hash_one(word)).collect(),
            text,
            own_lines,
            language: Language::of_path(path),
            is_prose: is_prose(path),
            outline: OnceLock::new(),
        }
    }

    /// The lines that the other side lacks.
    pub(super) fn own_lines(&self) -> impl Iterator<Item = &str> {
        self.own_lines.iter().map(|line| &self.text[line.clone()])
    }

    /// The most telling place of `name` on the lines that the other side lacks. A member of another
    /// type than `owner` is another name.
    pub(super) fn sighting(&self, name: &str, owner: Option<&str>) -> Option<Sighting> {
        if !words(name).all(|word| self.own_words.contains(&FxBuildHasher.hash_one(word))) {
            return None;
        }
        let on_line = |line: &Range<usize>| {
            let start = line.start;
            places(&self.text[line.clone()], name).map(move |at| start + at)
        };
        let offsets: Vec<_> = self.own_lines.iter().flat_map(on_line).collect();
        let best = |role: &dyn Fn(usize) -> Option<Role>| {
            let all = offsets
                .iter()
                .rev()
                .filter_map(|&offset| Some(Sighting { role: role(offset)?, offset }));
            all.max_by_key(|it| it.role)
        };
        let guessed = best(&|offset| Some(role_by_line(&self.text, offset, name)))?;
        if self.is_prose {
            return Some(Sighting { role: Role::Comment, ..guessed });
        }
        // Parsing is slow, so it is kept for where the line may mislead.
        let may_mislead = match guessed.role {
            Role::Definition => owner.is_some() || may_be_quoted(&self.text[..guessed.offset]),
            Role::Use => offsets
                .iter()
                .any(|&at| opens_line(&self.text, at) || may_be_quoted(&self.text[..at])),
            _ => false,
        };
        let Some(outline) = may_mislead.then(|| self.outline()).flatten() else {
            return Some(guessed);
        };
        best(&|offset| match outline.definition_at(offset) {
            Some(definition) => is_owned_by(definition, owner).then_some(Role::Definition),
            None => Some(outline.role_at(offset)),
        })
    }

    /// Whether the definition on the line of `offset` only stands in for its work.
    pub(super) fn is_stub_at(&self, offset: usize) -> bool {
        let definition = self.definition_by_indentation(offset).unwrap_or_default();
        let first = definition.lines().next().unwrap_or_default();
        let is_function =
            guess::declared_name(first).is_some_and(|it| guess::is_function(first, it));
        // For a class, `pass` is a whole body.
        let is_empty = |line: &str| is_function && EMPTY_BODIES.contains(&line);
        let is_code = |it: &&str| {
            is_empty(it) || (it.contains(char::is_alphanumeric) && !guess::is_comment(it))
        };
        let mut body = body_lines(definition, is_function).filter(is_code).peekable();
        body.peek().is_some() && body.all(|line| is_empty(line) || is_placeholder(line))
    }

    pub(super) fn line_at(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }

    /// The names of the definitions that hold any of `range`.
    pub(super) fn defined_around(&self, range: Range<usize>) -> Vec<&str> {
        let all = self.outline().into_iter().flat_map(Outline::definitions);
        let near = all.filter(|it| it.extent.start < range.end && range.start < it.extent.end);
        near.map(|it| it.name.as_str()).collect()
    }

    /// The text of each definition of `name`, and of its members.
    fn definitions(&self, name: &str, owner: Option<&str>) -> Vec<&str> {
        let Some(outline) = self.outline() else {
            let starts = places(&self.text, name)
                .filter(|&at| role_by_line(&self.text, at, name) == Role::Definition);
            return starts.filter_map(|at| self.definition_by_indentation(at)).collect();
        };
        let is_meant = |it: &&Definition| {
            (it.name == name && is_owned_by(it, owner)) || it.owner.as_deref() == Some(name)
        };
        let meant = outline.definitions().iter().filter(is_meant);
        meant.filter_map(|it| self.text.get(it.extent.clone())).collect()
    }

    fn definition_by_indentation(&self, offset: usize) -> Option<&str> {
        let rest = &self.text[line_start(&self.text, offset)..];
        let lines = rest.split_inclusive('\n').take(guess::definition_lines(rest)?);
        Some(&rest[..lines.map(str::len).sum()])
    }

    fn outline(&self) -> Option<&Outline> {
        self.outline.get_or_init(|| Outline::of(self.language?, &self.text).ok()).as_ref()
    }
}

/// A definition's lines after the first, and what of a function's body is on the first.
fn body_lines(definition: &str, is_function: bool) -> impl Iterator<Item = &str> {
    let mut lines = definition.lines();
    let first = lines.next().filter(|_| is_function).unwrap_or_default();
    let opener = if first.split_whitespace().any(|word| word == "def") { ':' } else { '{' };
    let mut depth = 0_isize;
    let inline = first.split_once(|c| {
        depth += isize::from("([".contains(c)) - isize::from(")]".contains(c));
        depth == 0 && c == opener
    });
    inline.map(|(_, body)| body).into_iter().chain(lines).map(str::trim)
}

fn is_owned_by(definition: &Definition, owner: Option<&str>) -> bool {
    owner.zip(definition.owner.as_deref()).is_none_or(|(wanted, real)| wanted == real)
}

/// Fields, variants and some methods are defined with no keyword that a line's guess would know.
fn opens_line(text: &str, offset: usize) -> bool {
    text[line_start(text, offset)..offset].split_whitespace().all(guess::opens_declaration)
}

/// Whether what follows `before` may be in a docstring or a comment of several lines.
fn may_be_quoted(before: &str) -> bool {
    let count = |mark: &str| memchr::memmem::find_iter(before.as_bytes(), mark).count();
    count("\"\"\"") % 2 == 1 || count("/*") > count("*/")
}

/// What the `name` at `offset` is, as far as its line tells.
pub(super) fn role_by_line(text: &str, offset: usize, name: &str) -> Role {
    let near = &text[..text.floor_char_boundary(offset + guess::LONGEST_LINE)];
    let start = line_start(text, offset);
    if guess::is_comment(&text[start..offset]) {
        Role::Comment
    } else if near[start..].lines().next().and_then(guess::declared_name) == Some(name) {
        Role::Definition
    } else {
        Role::Use
    }
}

/// Looks no further back than a written line is long.
fn line_start(text: &str, offset: usize) -> usize {
    let floor = text.ceil_char_boundary(offset.saturating_sub(guess::LONGEST_LINE));
    text[floor..offset].rfind('\n').map_or(floor, |at| floor + at + 1)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !guess::is_word_char(c)).filter(|word| !word.is_empty())
}

/// The lines that `text` has more often than `other`, indentation aside.
fn lines_only_in(text: &str, other: &str) -> Vec<Range<usize>> {
    let mut counts = FxHashMap::<_, usize>::default();
    other.lines().for_each(|line| *counts.entry(line.trim()).or_default() += 1);
    let (mut own, mut end) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        match counts.get_mut(line.trim()) {
            Some(count @ 1..) => *count -= 1,
            _ => own.push(end - line.len()..end),
        }
    }
    own
}

/// A program may be about to-dos, so that word counts only in a failure, or by itself in capitals.
fn is_placeholder(line: &str) -> bool {
    let lowered = line.to_lowercase();
    let is_gap = |c| c != '.' && !guess::is_word_char(c);
    let has = |text: &str, word: &str| text.split(is_gap).any(|it| it == word);
    let fails = ["panic", "raise", "throw"].iter().any(|it| has(line, it));
    PLACEHOLDERS.iter().any(|it| lowered.contains(it))
        || has(line, "TODO")
        || (fails && has(&lowered, "todo"))
}
