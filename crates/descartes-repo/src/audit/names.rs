//! Whether a planned function, type, flag or other name was created, changed or removed.

use descartes_core::evidence::ReferenceKind as Kind;
use descartes_plan::references::{Deed, Name};
use descartes_syntax::{Role, guess};

use super::changed::{Changed, Sighting, Version, places, role_by_line};
use super::orders::Due;
use super::paths::covers;
use super::{Auditor, Judged};
use crate::similar::{Likeness, likeness};
use crate::spelling::{is_source, is_test, words};

/// How a name may be spelled in code. A flag is often a field, from which a library makes it.
pub(super) fn spellings(name: &Name) -> Vec<String> {
    match name {
        Name::Path(_) => Vec::new(),
        Name::Symbol { word, .. }
        | Name::Script(_, word)
        | Name::Dependency { package: word, .. } => vec![word.clone()],
        Name::Flag(flag) => {
            let capital = |word: &String| {
                let (first, rest) = word.split_at(word.ceil_char_boundary(1));
                first.to_uppercase() + rest
            };
            let words = words(flag);
            let tail: String = words.iter().skip(1).map(capital).collect();
            let humped = words
                .iter()
                .take(1)
                .flat_map(|first| [format!("{first}{tail}"), capital(first) + &tail]);
            [flag.clone(), words.join("_")].into_iter().chain(humped).collect()
        }
    }
}

/// A name on a changed line.
#[derive(Clone, Copy)]
pub(super) struct Trace<'a> {
    pub(super) file: &'a Changed,
    pub(super) seen: Sighting,
}

impl Trace<'_> {
    /// Only for a line that was gained.
    fn place(self) -> String {
        format!("{}:{}", self.file.path(), self.file.after.line_at(self.seen.offset))
    }
}

impl<'a> Auditor<'a> {
    /// The most telling of the new lines that have the name.
    pub(super) fn gained(&self, name: &Name) -> Option<Trace<'a>> {
        self.trace(name, |file| &file.after)
    }

    pub(super) fn lost(&self, name: &Name) -> Option<Trace<'a>> {
        self.trace(name, |file| &file.before)
    }

    fn trace(&self, name: &Name, side: fn(&Changed) -> &Version) -> Option<Trace<'a>> {
        // Tests come last, so that a definition in the code spares parsing them.
        let mut best: Option<Trace<'a>> = None;
        let spellings = spellings(name);
        for &file in &self.code_first {
            for seen in spellings.iter().filter_map(|word| side(file).sighting(word)) {
                if seen.role == Role::Definition {
                    return Some(Trace { file, seen });
                }
                best = best
                    .filter(|best| {
                        best.seen.role.max(Role::Text) >= seen.role
                            && best.seen.role > Role::Comment
                    })
                    .or(Some(Trace { file, seen }));
            }
        }
        best
    }

    /// The changed file in which the definition of the name is not as it was.
    pub(super) fn redefiner(&self, name: &Name) -> Option<&'a Changed> {
        let Name::Symbol { word, .. } = name else { return None };
        self.code_first.iter().copied().find(|file| file.redefines(word))
    }

    pub(super) fn judge_name(&self, due: &Due<'_>) -> Judged {
        match due.order.deed {
            Deed::Create => self.judge_created(due),
            Deed::Change => self.judge_changed(due),
            Deed::Delete => self.judge_deleted(due),
        }
    }

    fn judge_created(&self, due: &Due<'_>) -> Judged {
        let gained = self.gained(&due.name);
        let needs_definition = matches!(due.kind, Kind::Function | Kind::Type);
        let lacking_home = self.lacking_home(due);
        match (gained.filter(|it| it.seen.role > Role::Comment), lacking_home) {
            (Some(it), Some(home)) if it.seen.role == Role::Definition && needs_definition => {
                return Judged::unsure(format!(
                    "it is defined at {}, and not in {home}",
                    it.place()
                ));
            }
            (Some(it), _) if it.seen.role == Role::Definition => {
                return Judged::built(format!("it is defined at {}", it.place())).by(it.file);
            }
            (Some(it), _) if !needs_definition && !is_test(it.file.path()) => {
                return Judged::built(format!("it is new at {}", it.place()));
            }
            _ => {}
        }
        if let Some(file) = self.redefiner(&due.name) {
            return Judged::built(format!("its definition in {} has changed", file.path()))
                .by(file);
        }
        let is_used = |it: &Trace<'_>| it.seen.role > Role::Comment;
        match (gained, self.today(&due.name), lacking_home) {
            (_, _, Some(home)) if needs_definition && self.namesake(due).is_none() => {
                Judged::not_built(format!("{home} is there, and does not have it"))
            }
            (Some(it), Some((_, Role::Definition)), _) if is_used(&it) => {
                Judged::built(format!("it is newly used at {}", it.place()))
            }
            (Some(it), ..) if is_used(&it) => Judged::unsure(format!(
                "it is used at {}, and no changed line defines it",
                it.place()
            )),
            (_, Some((path, _)), _) => {
                Judged::unsure(format!("{path} had it already, and no new code does"))
            }
            // "Defines `a` and `b`" may tell of what the plan goes on to remove.
            (_, None, _) if self.lost(&due.name).is_some_and(|it| is_used(&it)) => {
                Judged::unsure("the base had it, and the build removed it")
            }
            (gained, None, _) => match (self.namesake(due), gained) {
                (Some(other), _) => Judged::unsure(format!("no code has it, but {other}")),
                (None, Some(it)) => {
                    Judged::not_built(format!("only a comment or prose has it, at {}", it.place()))
                }
                (None, None) => Judged::not_built("no code has it"),
            },
        }
    }

    fn judge_changed(&self, due: &Due<'_>) -> Judged {
        let is_code = |it: &Trace<'_>| it.seen.role > Role::Comment;
        let on_line =
            self.gained(&due.name).filter(is_code).or_else(|| self.lost(&due.name).filter(is_code));
        if let Some(it) = on_line.filter(|it| it.seen.role == Role::Definition) {
            return Judged::built(format!("its definition in {} has changed", it.file.path()))
                .by(it.file);
        } else if let Some(file) = self.redefiner(&due.name) {
            return Judged::built(format!("its definition in {} has changed", file.path()))
                .by(file);
        }
        match (on_line, self.today(&due.name)) {
            (Some(it), Some((path, Role::Definition)))
                if due.kind == Kind::Function && is_test(it.file.path()) =>
            {
                Judged::unsure(format!(
                    "its definition in {path} has not changed, though its tests have"
                ))
            }
            (Some(it), _) => {
                Judged::built(format!("lines that have it have changed in {}", it.file.path()))
            }
            (None, Some((path, Role::Definition))) => Judged::not_built(format!(
                "its definition in {path} has not changed, nor any use of it"
            )),
            (None, _) => Judged::unsure("no changed line has it"),
        }
    }

    fn judge_deleted(&self, due: &Due<'_>) -> Judged {
        match (self.lost(&due.name), self.today(&due.name)) {
            (Some(it), Some((path, Role::Definition))) if it.seen.role != Role::Definition => {
                Judged::unsure(format!(
                    "{} lost a use of it, but {path} still defines it",
                    it.file.path()
                ))
            }
            (Some(it), _)
                if it
                    .file
                    .after
                    .sighting(&spellings(&due.name).concat())
                    .is_some_and(|it| it.role == Role::Definition) =>
            {
                Judged::unsure(format!("{} still defines it, in other words", it.file.path()))
            }
            (Some(it), _) => {
                Judged::built(format!("it was removed from {}", it.file.path())).by(it.file)
            }
            (None, Some((path, _))) => Judged::not_built(format!("{path} still has it")),
            (None, None) => Judged::unsure("it was not there to remove"),
        }
    }

    /// The file that the plan puts the name in, if that is there and no code of it has the name.
    fn lacking_home(&self, due: &Due<'_>) -> Option<&'a str> {
        let home = due.home?;
        let moved = self
            .changes
            .files
            .iter()
            .find(|file| file.old_path.as_deref().is_some_and(|it| covers(home, it)));
        let path =
            self.layout.only_file(home).or(moved.and_then(|file| file.new_path.as_deref()))?;
        let text = self.tree.text(self.layout.file(path)?).ok()?;
        let is_code = |word: &String| {
            let gained = self.changes.at(path).and_then(|file| file.after.sighting(word));
            let is_only_said = gained.is_some_and(|it| it.role <= Role::Text);
            let mut in_code =
                places(&text, word).filter(|&at| role_by_line(&text, at, word) > Role::Comment);
            in_code.any(|at| !is_only_said || role_by_line(&text, at, word) == Role::Definition)
        };
        (!spellings(&due.name).iter().any(is_code)).then_some(path)
    }

    /// A new definition under nearly this name, in words.
    fn namesake(&self, due: &Due<'_>) -> Option<String> {
        let Name::Symbol { word, .. } = &due.name else { return None };
        let is_planned =
            |name: &str| self.planned_words.contains(name) && !name.eq_ignore_ascii_case(word);
        self.code_first.iter().filter(|file| is_source(file.path())).find_map(|file| {
            let mut names = file.after.own_lines().filter_map(guess::declared_name);
            let is_like = |name: &&str| {
                !is_planned(name)
                    && is_test(name) == is_test(word)
                    && likeness(word, name) >= Some(Likeness::Near)
            };
            Some(format!("{} gained `{}`", file.path(), names.find(is_like)?))
        })
    }
}
