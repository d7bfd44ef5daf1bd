//! Resolves a name whose last word the code has: is it the owner's, and in the file that the plan says?

use descartes_core::evidence::{Presence, Reference, ReferenceKind as Kind, Search, Tally};
use descartes_plan::references::{Claim, Reliance};
use descartes_syntax::{DefinitionKind, Role};

use super::Symbols;
use crate::check::findings::Findings;
use crate::facts::Facts;
use crate::spelling::{self, ancestors, is_source, parent, stem};
use crate::survey::needles::is_any_variable;
use crate::survey::{Place, Trace};

/// A name in the plan, and where the code has its last word.
#[derive(Clone, Copy)]
pub(super) struct Sighted<'a> {
    pub(super) claim: &'a Claim,
    pub(super) word: &'a str,
    pub(super) trace: &'a Trace<'a>,
    pub(super) best: Place<'a>,
}

impl Sighted<'_> {
    fn found(self, place: Place<'_>) -> Option<Reference> {
        Some(self.claim.found(place.describe()))
    }

    /// Unsure, with the place that does have the word. A plan's code is full of such lookalikes.
    fn but(self, fault: String) -> Option<Reference> {
        let why = format!("{fault}; `{}` is {}", self.word, self.best.describe());
        (self.claim.reliance >= Reliance::Named).then(|| self.claim.unsure(why, None))
    }
}

impl<'a> Symbols<'a> {
    pub(super) fn present(&self, name: Sighted<'_>, owners: &[String]) -> Option<Reference> {
        let Sighted { claim, word, trace, best } = name;
        if claim.is_called_duplicate && trace.code().map(|it| it.definitions).sum::<usize>() == 1 {
            let why = format!("called a duplicate, but only {}", best.describe());
            return Some(claim.unsure(why, None));
        }
        if claim.is_created && !best.is_definition() {
            return Some(claim.planned());
        }
        if let Some(place) = trace.in_context() {
            return name.found(if best.is_definition() { best } else { place });
        }
        if claim.kind == Kind::Function && !self.is_planned(word) && self.is_never_called(name) {
            let why = format!("no code defines or calls it; it is {}", best.describe());
            return (claim.reliance >= Reliance::Leans).then(|| claim.unsure(why, None));
        }
        let finding = match owners.last() {
            Some(owner) => self.qualified(name, owners, owner)?,
            None => name.found(best)?,
        };
        let is_found = finding.status == Presence::Found;
        if is_found { self.placed(name).or(Some(finding)) } else { Some(finding) }
    }

    /// Whether the word is only a string, a parameter or a local, and so no function.
    fn is_never_called(&self, Sighted { trace, best, .. }: Sighted<'_>) -> bool {
        let is_parsed = |place: Place<'_>| self.facts.survey.parsed(place.source).is_some();
        let is_plain_use = |place: Place<'_>| place.role <= Role::Use && place.role != Role::Import;
        best.role == Role::Text
            || (!trace.is_called() && trace.code().all(|it| is_parsed(it) && is_plain_use(it)))
    }

    /// Holds a name against the file in which the plan places it.
    fn placed(&self, name: Sighted<'_>) -> Option<Reference> {
        let Sighted { claim, word, trace, best } = name;
        let placement = claim.placement.as_ref()?;
        let file = self.facts.layout.only_file(&placement.file)?;
        let is_used_there = match trace.within(file) {
            Some(place) if place.is_definition() => return name.found(place),
            there => there.is_some(),
        };
        let mut definitions = self.facts.survey.definitions(word);
        let is_function = claim.kind == Kind::Function
            || definitions.any(|(_, it)| it.kind == DefinitionKind::Function);
        let is_about_a_use =
            !(claim.is_changed && is_function) || self.facts.survey.parsed(file).is_none();
        let may_move_there = self.created.contains(word) || claim.may_be_created;
        if !best.is_definition() || may_move_there || (is_used_there && is_about_a_use) {
            return None;
        }
        let fault = if is_used_there { "only used in" } else { "not in" };
        Some(
            claim.unsure_at(&placement.mention, format!("{fault} {file}, but {}", best.describe())),
        )
    }

    fn qualified(&self, name: Sighted<'_>, owners: &[String], owner: &str) -> Option<Reference> {
        let (Sighted { claim, word, trace, best }, survey) = (name, self.facts.survey);
        let mut definitions = survey.definitions(word);
        let is_its_own = |real: &String| real == owner || is_instance(owner, real);
        if let Some((place, _)) =
            definitions.find(|(_, it)| it.owner.as_ref().is_some_and(is_its_own))
        {
            return name.found(place);
        }
        let modules = self.modules(owners);
        let is_inside = |place: &Place<'_>| ancestors(place.source).any(|it| modules.contains(&it));
        if let Some(place) = trace.code().filter(is_inside).max_by_key(|place| place.role) {
            return name.found(place);
        }
        let mut as_written = [".", "::"].into_iter().map(|mark| format!("{owner}{mark}{word}"));
        if let Some(place) = as_written.find_map(|written| survey.trace(&written).best()) {
            return name.found(place);
        }
        if matches!(owner, "self" | "Self" | "this" | "cls" | "super" | "crate") {
            return name.found(best);
        }
        if self.is_planned(owner)
            || (self.is_planned(word) && (claim.is_created || claim.may_be_created))
        {
            return (claim.reliance > Reliance::Incidental).then(|| claim.planned());
        }
        let is_module_path = claim.mention.written.contains("::") || owners.len() > 1;
        if owner.starts_with(char::is_uppercase) {
            self.member_of_type(name, owner)
        } else if is_module_path && !modules.is_empty() && best.is_definition() {
            Some(self.in_other_module(name, owner, &modules))
        } else {
            self.member_of_value(name, owner)
        }
    }

    /// It may be inherited or generated, so this never blocks.
    fn member_of_type(&self, name: Sighted<'_>, owner: &str) -> Option<Reference> {
        let (Sighted { claim, word, trace, best }, survey) = (name, self.facts.survey);
        let mut is_closed = false;
        for (home, definition) in survey.definitions(owner) {
            let signature =
                survey.parsed(home.source).and_then(|it| it.text.get(definition.signature.clone()));
            let is_base = |base: &String| signature.is_some_and(|it| it.contains(base.as_str()));
            if let Some((place, _)) =
                survey.definitions(word).find(|(_, it)| it.owner.as_ref().is_some_and(is_base))
            {
                return name.found(place);
            }
            is_closed = !definition.is_open;
        }
        // Where every word is told apart, sharing a file with the type makes nothing its member.
        let is_told_apart = |place: &Place<'_>| is_closed && survey.parsed(place.source).is_some();
        let beside = trace.code().filter(|it| survey.trace(owner).within(it.source).is_some());
        if let Some(place) = beside.filter(|it| !is_told_apart(it)).max_by_key(|place| place.role) {
            return name.found(place);
        }
        if self.is_planned(word) {
            return (claim.reliance > Reliance::Incidental).then(|| claim.planned());
        }
        let is_ours = survey.trace(owner).definitions().next().is_some() || best.is_definition();
        let fault = match survey.trace(owner).best() {
            None => format!("no code has `{owner}`"),
            Some(_) => format!("no code gives it to `{owner}`"),
        };
        name.but(fault).filter(|_| is_ours || claim.reliance >= Reliance::Calls)
    }

    /// A variable's type is not worked out, so it is enough that both words are real.
    fn member_of_value(&self, name: Sighted<'_>, owner: &str) -> Option<Reference> {
        let Facts { survey, plan, layout, .. } = self.facts;
        let Sighted { claim, trace, best, .. } = name;
        let is_known = is_any_variable(owner)
            || survey.trace(owner).best().is_some()
            || plan.shown.contains(owner)
            || !layout.with_stem(owner).is_empty();
        if !is_known {
            let is_telling = best.is_definition() || claim.reliance >= Reliance::Leans;
            return name.but(format!("no code has `{owner}`")).filter(|_| is_telling);
        }
        if self.is_nobodys_member(name) {
            return name.but(format!("no code gives it to `{owner}`"));
        }
        let is_beside = |place: &Place<'_>| survey.trace(owner).within(place.source).is_some();
        match trace.code().find(is_beside) {
            _ if is_source(best.source) && best.role > Role::Text => name.found(best),
            Some(place) => name.found(place),
            None => name.but(format!("no code gives it to `{owner}`")),
        }
    }

    /// Whether the code has the name only as free functions and types.
    fn is_nobodys_member(&self, Sighted { word, trace, .. }: Sighted<'_>) -> bool {
        let survey = self.facts.survey;
        let mut definitions = survey.definitions(word).peekable();
        definitions.peek().is_some()
            && trace.definitions().all(|place| survey.parsed(place.source).is_some())
            && definitions.all(|(_, it)| {
                it.owner.is_none()
                    && matches!(it.kind, DefinitionKind::Function | DefinitionKind::Type)
            })
    }

    fn in_other_module(&self, name: Sighted<'_>, owner: &str, modules: &[&str]) -> Reference {
        let Sighted { claim, word, best, .. } = name;
        let why = format!("not in `{owner}`, but {}", best.describe());
        let suggestion = Some(requalified(&claim.mention.written, owner, word, best.source));
        let is_relied_on = claim.reliance >= Reliance::Leans
            && !self.does_without(claim, word)
            && !self.created.contains(word);
        match self.proof_for_module(modules, word).filter(|_| is_relied_on) {
            Some(proof) => claim.missing(why, suggestion, Some(proof)),
            None => claim.unsure(why, suggestion),
        }
    }

    /// The files and folders of the module that `owners` lead to.
    fn modules(&self, owners: &[String]) -> Vec<&'a str> {
        let Some((last, outer)) = owners.split_last() else { return Vec::new() };
        let is_marker = |owner: &String| matches!(owner.as_str(), "crate" | "super" | "self" | "");
        let is_led_to = |path: &&str| {
            outer.last().is_none_or(|outer| {
                is_marker(outer) || path.split('/').any(|part| part.replace('-', "_") == *outer)
            })
        };
        let layout = self.facts.layout;
        let is_code = |path: &&str| is_source(path) || layout.file(path).is_none();
        let dashed = last.replace('_', "-");
        let paths = layout
            .with_stem(last)
            .iter()
            .chain(layout.named(&dashed).iter().filter(|_| dashed != *last));
        paths.copied().take(64).filter(is_led_to).filter(is_code).collect()
    }

    /// A module of one file that neither has the word nor takes in all of another's names.
    fn proof_for_module(&self, files: &[&str], word: &str) -> Option<(Search, Tally)> {
        const LARGEST_MODULE_BYTES: usize = 256 << 10;
        const TAKES_ALL: [&str; 4] = ["import *", "export *", "exports = require(", "...require("];
        let (layout, [path]) = (self.facts.layout, files) else { return None };
        let text = layout.tree?.text_within(layout.file(path)?, LARGEST_MODULE_BYTES).ok()?;
        let is_open = |line: &str| {
            (line.contains("::*") && line.contains("pub"))
                || TAKES_ALL.iter().any(|it| line.contains(it))
        };
        let mut tally = Tally::default();
        tally.searched = 1;
        let is_closed = !text.contains(word) && !text.lines().any(is_open);
        is_closed.then(|| (Search::lines(word, Some((*path).to_owned())), tally))
    }
}

/// Whether a variable is named for a type, as `store` and `orderStore` are for `OrderStore`.
fn is_instance(variable: &str, of_type: &str) -> bool {
    !variable.starts_with(char::is_uppercase)
        && spelling::words(of_type).ends_with(&spelling::words(variable))
}

/// The name as written, with the module of `file` in place of `owner`.
fn requalified(written: &str, owner: &str, word: &str, file: &str) -> String {
    let is_folder_module = matches!(stem(file), "mod" | "__init__" | "index");
    let module = stem(if is_folder_module { parent(file) } else { file });
    match written.rsplit_once(owner) {
        Some((before, after)) if after.contains(word) => format!("{before}{module}{after}"),
        _ => format!("{module}.{word}"),
    }
}
