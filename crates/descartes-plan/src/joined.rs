//! The text of a plan in several files. [`files`](crate::files) describes it, and exports it.

use std::ops::Range;

const OPENING: &str = "<!-- descartes:file ";
const CLOSING: &str = " -->";

/// One file of a joined plan.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct File<'a> {
    /// The name in its boundary.
    pub name: &'a str,
    /// Its text.
    pub text: &'a str,
    /// The bytes of its boundary in the plan, with the line's end.
    pub boundary: Range<usize>,
    /// The line of its boundary in the plan, from 1.
    pub line: usize,
}

impl File<'_> {
    /// The bytes of its text in the plan.
    pub fn range(&self) -> Range<usize> {
        self.boundary.end..self.boundary.end + self.text.len()
    }
}

/// The name in `line`, if it is a boundary.
pub fn boundary(line: &str) -> Option<&str> {
    line.trim_end_matches(['\r', '\n']).strip_prefix(OPENING)?.strip_suffix(CLOSING)
}

/// Whether some line of `text` could be taken for a boundary.
pub fn has_boundary(text: &str) -> bool {
    text.lines().any(|line| boundary(line.trim()).is_some())
}

/// Whether `name` can stand in a boundary without ending it.
pub fn is_fit_name(name: &str) -> bool {
    !name.contains(char::is_control) && !name.contains("-->")
}

/// Whether `plan` opens with a boundary. In any other plan, such a line is only a comment.
pub(crate) fn is_joined(plan: &str) -> bool {
    plan.starts_with(OPENING) && plan.lines().next().and_then(boundary).is_some()
}

/// Joins texts under their names. Each name must be [fit](is_fit_name), and no text may
/// [have a boundary](has_boundary). A text that does not end its last line gains a line feed.
pub fn join<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let mut plan = String::new();
    for (name, text) in files {
        plan.extend([OPENING, name, CLOSING, "\n", text]);
        if !plan.ends_with('\n') {
            plan.push('\n');
        }
    }
    plan
}

/// The files of a joined plan, in order. Any other plan has none.
pub fn split(plan: &str) -> Vec<File<'_>> {
    let mut files: Vec<File<'_>> = Vec::new();
    if !is_joined(plan) {
        return files;
    }
    let mut end = 0;
    for (line, raw) in (1..).zip(plan.split_inclusive('\n')) {
        let start = end;
        end += raw.len();
        if let Some(name) = boundary(raw) {
            files.push(File { name, text: "", boundary: start..end, line });
        } else if let Some(file) = files.last_mut() {
            file.text = &plan[file.boundary.end..end];
        }
    }
    files
}

/// The file that holds a line of the plan, and the line there. A boundary counts as the first line
/// of its file.
pub fn locate<'a>(files: &[File<'a>], line: usize) -> Option<(&'a str, usize)> {
    let file = files.iter().rfind(|file| file.line <= line)?;
    Some((file.name, (line - file.line).max(1)))
}

/// An edit of a joined plan, as an edit of the one file that it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Narrowed<'a> {
    /// The file's place among the plan's files.
    pub file: usize,
    /// Where `find` starts in the plan.
    pub start: usize,
    /// The text that goes.
    pub find: &'a str,
    /// The text that takes its place.
    pub replace: &'a str,
}

/// Drops what an edit quotes from beyond its file, as it may in order to occur once in the plan.
/// `None` if the plan is not joined, or the edit changes none of its files.
pub fn narrow<'a>(plan: &str, find: &'a str, replace: &'a str) -> Option<Narrowed<'a>> {
    let before = split(plan);
    if before.is_empty() || find.is_empty() {
        return None;
    }
    let start = plan.find(find)?;
    let edited = plan.replacen(find, replace, 1);
    let file = before.iter().zip(split(&edited)).position(|(old, new)| old.text != new.text)?;
    let own = before[file].range();
    let (head, tail) =
        (own.start.saturating_sub(start), (start + find.len()).saturating_sub(own.end));
    let trimmed = |text: &'a str| text.get(head..text.len().checked_sub(tail)?);
    Some(Narrowed { file, start: start + head, find: trimmed(find)?, replace: trimmed(replace)? })
}
