//! Whether a planned function, type, flag or other name was created, changed or removed.

use descartes_core::evidence::ReferenceKind as Kind;
use descartes_plan::references::{Deed, Name};
use descartes_syntax::Role;
use descartes_syntax::guess::{self, places};

use super::changed::{Changed, role_by_line};
use super::orders::Due;
use super::paths::covers;
use super::traces::{Trace, gained, lost, redefiner, spellings};
use super::{Auditor, Judged};
use crate::similar::{Likeness, likeness};
use crate::spelling::{is_source, is_test};

impl<'a> Auditor<'a> {
    pub(super) fn judge_name(&self, due: &Due<'_>) -> Judged {
        match due.order.deed {
            Deed::Create => self.judge_created(due),
            Deed::Change => self.judge_changed(due),
            Deed::Delete => self.judge_deleted(due),
        }
    }

    fn judge_created(&self, due: &Due<'_>) -> Judged {
        let (name, home) = (&due.name, self.home(due));
        let files = self.changed_files(home);
        let needs_definition = matches!(due.kind, Kind::Function | Kind::Type);
        let new_code = gained(name, &files).filter(Trace::is_code);
        if let Some(definition) = new_code.filter(Trace::is_definition) {
            return judge_definition(due, definition);
        } else if let Some(code) =
            new_code.filter(|it| !needs_definition && !is_test(it.file.path()))
        {
            return Judged::built(format!("it is new at {}", code.place()));
        } else if let Some(file) = redefiner(name, &files) {
            return redefined_in(file);
        }

        let was_defined = self.today(name).is_some_and(|(_, role)| role == Role::Definition);
        match (new_code, home) {
            (Some(used), _) if was_defined => {
                Judged::built(format!("it is newly used at {}", used.place()))
            }
            (Some(used), _) => Judged::unsure(format!(
                "it is used at {}, and no changed line defines it",
                used.place()
            )),
            (None, Some(home)) if !self.has_code(home, name) => self.judge_lacking(due, home),
            (None, _) => self.judge_untraced(due),
        }
    }

    /// The plan puts the name in `home`, and no code there has it.
    fn judge_lacking(&self, due: &Due<'_>, home: &str) -> Judged {
        let is_own = |it: &Trace<'_>| {
            let mut others =
                self.dues.iter().filter(|other| spellings(&other.name) == spellings(&due.name));
            !is_test(it.file.path())
                && !others.any(|other| self.home(other) == Some(it.file.path()))
        };
        let is_value = !matches!(due.kind, Kind::Function | Kind::Type | Kind::Symbol);
        let elsewhere = gained(&due.name, &self.code_first)
            .filter(|it| it.is_definition() || (is_value && it.is_code()));
        match (elsewhere.filter(is_own), self.namesake(due)) {
            (Some(it), _) => {
                Judged::unsure(format!("it is at {}, and not in {home}", it.place())).by(it.file)
            }
            (None, Some(other)) => Judged::unsure(format!("{home} does not have it, but {other}")),
            (None, None) => Judged::not_built(format!("{home} is there, and does not have it")),
        }
    }

    /// No new code has the name.
    fn judge_untraced(&self, due: &Due<'_>) -> Judged {
        if let Some((path, _)) = self.today(&due.name) {
            Judged::unsure(format!("{path} has it, and no new code where the plan puts it"))
        } else if lost(&due.name, &self.code_first).is_some_and(|it| it.is_code()) {
            Judged::unsure("the base had it, and the build removed it")
        } else if let Some(other) = self.namesake(due) {
            Judged::unsure(format!("no code has it, but {other}"))
        } else if let Some(said) = gained(&due.name, &self.code_first) {
            Judged::not_built(format!("only a comment or prose has it, at {}", said.place()))
        } else {
            Judged::not_built("no code has it")
        }
    }

    fn judge_changed(&self, due: &Due<'_>) -> Judged {
        let (name, files) = (&due.name, self.changed_files(self.home(due)));
        let on_line = gained(name, &files)
            .filter(Trace::is_code)
            .or_else(|| lost(name, &files).filter(Trace::is_code));
        let defined_on_line = on_line.filter(Trace::is_definition).map(|it| it.file);
        if let Some(file) = defined_on_line.or_else(|| redefiner(name, &self.code_first)) {
            return redefined_in(file);
        }
        match (on_line, self.today(name)) {
            (Some(it), Some((path, Role::Definition)))
                if is_test(it.file.path()) && !is_test(path) =>
            {
                Judged::unsure(format!(
                    "its definition in {path} has not changed, though its tests have"
                ))
            }
            (Some(it), _) => {
                Judged::built(format!("lines that have it have changed in {}", it.file.path()))
            }
            (None, Some((path, Role::Definition))) => {
                Judged::not_built(format!("its definition in {path} has not changed"))
            }
            (None, _) => Judged::unsure("no changed line has it"),
        }
    }

    fn judge_deleted(&self, due: &Due<'_>) -> Judged {
        match (lost(&due.name, &self.code_first), self.today(&due.name)) {
            (Some(it), Some((path, Role::Definition)))
                if !it.is_definition() || path == it.file.path() =>
            {
                Judged::unsure(format!(
                    "{} lost a line that had it, but {path} still defines it",
                    it.file.path()
                ))
            }
            (Some(it), Some((path, Role::Use))) if it.is_definition() => Judged::unsure(format!(
                "it was removed from {}, but {path} still has it",
                it.file.path()
            ))
            .by(it.file),
            (Some(it), _) => {
                Judged::built(format!("it was removed from {}", it.file.path())).by(it.file)
            }
            (None, Some((path, _))) => Judged::not_built(format!("{path} still has it")),
            (None, None) => Judged::unsure("it was not there to remove"),
        }
    }

    /// Today's path of the file that the plan puts the name in, if that is there.
    fn home(&self, due: &Due<'_>) -> Option<&'a str> {
        let home = due.home?;
        let was_home =
            |file: &&Changed| file.old_path.as_deref().is_some_and(|it| covers(home, it));
        self.layout
            .only_file(home)
            .or_else(|| self.changes.files.iter().find(was_home)?.new_path.as_deref())
    }

    /// The changed files in which a name counts: its home, or all if it has none.
    fn changed_files(&self, home: Option<&str>) -> Vec<&'a Changed> {
        home.map_or_else(|| self.code_first.clone(), |home| Vec::from_iter(self.changes.at(home)))
    }

    /// Whether the file had the name in its code already. No new code of it has.
    fn has_code(&self, path: &str, name: &Name) -> bool {
        let before = self.changes.at(path).map(|file| file.before.text.clone());
        let text =
            before.or_else(|| self.tree.text(self.layout.file(path)?).ok()).unwrap_or_default();
        let is_code = |word: &str, at| role_by_line(&text, at, word) > Role::Comment;
        spellings(name).iter().any(|word| places(&text, word).any(|at| is_code(word, at)))
    }

    /// A new definition under nearly this name, in words.
    fn namesake(&self, due: &Due<'_>) -> Option<String> {
        let Name::Symbol { word, .. } = &due.name else { return None };
        let is_like = |name: &&str| {
            let is_planned = self.planned_words.contains(*name) && !name.eq_ignore_ascii_case(word);
            name != word
                && !is_planned
                && is_test(name) == is_test(word)
                && likeness(word, name) >= Some(Likeness::Near)
        };
        self.code_first.iter().filter(|file| is_source(file.path())).find_map(|file| {
            let like = file.after.own_lines().filter_map(guess::declared_name).find(is_like)?;
            Some(format!("{} gained `{like}`", file.path()))
        })
    }
}

fn judge_definition(due: &Due<'_>, definition: Trace<'_>) -> Judged {
    let Trace { file, seen } = definition;
    let is_for_tests = is_test(due.written) || due.home.is_some() || !due.order.is_firm;
    let judged = if file.after.is_stub_at(seen.offset) {
        Judged::unsure(format!("it is only a stub, at {}", definition.place()))
    } else if is_test(file.path()) && !is_for_tests {
        Judged::unsure(format!("only a test defines it, at {}", definition.place()))
    } else {
        Judged::built(format!("it is defined at {}", definition.place()))
    };
    judged.by(file)
}

fn redefined_in(file: &Changed) -> Judged {
    Judged::built(format!("its definition in {} has changed", file.path())).by(file)
}
