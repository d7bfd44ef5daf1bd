//! Finds a name on the lines that a build gained and lost.

use descartes_plan::references::Name;
use descartes_syntax::Role;

use super::changed::{Changed, Sighting, Version};
use crate::spelling::words;
use crate::survey::needles::styles;

/// How a name may be spelled in code. A flag is often a field, from which a library makes it.
pub(super) fn spellings(name: &Name) -> Vec<String> {
    match name {
        Name::Path(_) => Vec::new(),
        Name::Symbol { word, .. }
        | Name::Script(_, word)
        | Name::Dependency { package: word, .. } => vec![word.clone()],
        Name::Flag(flag) => [flag.clone()].into_iter().chain(styles(&words(flag))).collect(),
    }
}

/// A name on a changed line.
#[derive(Clone, Copy)]
pub(super) struct Trace<'a> {
    pub(super) file: &'a Changed,
    pub(super) seen: Sighting,
}

impl Trace<'_> {
    pub(super) fn is_definition(&self) -> bool {
        self.seen.role == Role::Definition
    }

    pub(super) fn is_code(&self) -> bool {
        self.seen.role > Role::Comment
    }

    /// Only for a line that was gained.
    pub(super) fn place(&self) -> String {
        format!("{}:{}", self.file.path(), self.file.after.line_at(self.seen.offset))
    }
}

/// The most telling of the new lines of `files` that have the name.
pub(super) fn gained<'a>(name: &Name, files: &[&'a Changed]) -> Option<Trace<'a>> {
    trace(name, files, |file| &file.after)
}

pub(super) fn lost<'a>(name: &Name, files: &[&'a Changed]) -> Option<Trace<'a>> {
    trace(name, files, |file| &file.before)
}

/// The first of `files` in which the definition of the name is not as it was.
pub(super) fn redefiner<'a>(name: &Name, files: &[&'a Changed]) -> Option<&'a Changed> {
    let Name::Symbol { owners, word } = name else { return None };
    files.iter().copied().find(|file| file.redefines(word, owner(owners)))
}

/// A definition if there is one, else code, else a comment; and of each, the first.
fn trace<'a>(
    name: &Name,
    files: &[&'a Changed],
    side: fn(&Changed) -> &Version,
) -> Option<Trace<'a>> {
    let owner = if let Name::Symbol { owners, .. } = name { owner(owners) } else { None };
    let (spellings, mut lesser) = (spellings(name), Vec::new());
    for &file in files {
        for seen in spellings.iter().filter_map(|word| side(file).sighting(word, owner)) {
            match (Trace { file, seen }) {
                // Stopping here spares parsing the rest.
                trace if trace.is_definition() => return Some(trace),
                trace => lesser.push(trace),
            }
        }
    }
    lesser.into_iter().min_by_key(|trace| !trace.is_code())
}

/// The type that a name is written as a member of. A value or a module says nothing of its definition.
fn owner(owners: &[String]) -> Option<&str> {
    owners.last().map(String::as_str).filter(|owner| owner.starts_with(char::is_uppercase))
}
