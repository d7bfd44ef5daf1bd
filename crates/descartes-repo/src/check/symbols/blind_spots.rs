//! Where a name may be, or come from, though no code that was searched has it.

use descartes_core::evidence::ReferenceKind as Kind;
use descartes_plan::references::{Claim, Reliance};
use descartes_syntax::DefinitionKind;

use super::Symbols;
use crate::facts::Facts;
use crate::spelling::{endings, extension, file_name, is_program};
use crate::survey::needles::{fields, seeds};

/// Code that the project or the plan takes in, and that is not searched.
pub(super) fn other_code(Facts { plan, layout, .. }: Facts<'_>) -> Option<String> {
    let beside_root = plan.elsewhere.iter().find(|path| {
        let file = path.split(':').next().unwrap_or(path);
        let is_beside = file.starts_with("../") && file.contains(char::is_alphabetic);
        // A plan from another machine, or another checkout, gives this project's files a foreign root.
        let is_ours = || endings(file).any(|end| end.contains('/') && layout.file(end).is_some());
        (is_beside && (file.ends_with('/') || is_program(file)))
            || (file.starts_with(['/', '~']) && is_program(file) && !is_ours())
    });
    layout.unread_submodule.as_ref().or(beside_root).cloned()
}

impl Symbols<'_> {
    /// Why a name's absence proves nothing. A near miss of a real name outweighs the vaguer reasons.
    pub(super) fn blind_spot(
        &self,
        claim: &Claim,
        owners: &[String],
        word: &str,
        is_near_miss: bool,
    ) -> Option<String> {
        let survey = self.facts.survey;
        if let Some(home) = claim.home.as_deref().filter(|home| self.is_unsearched(home)) {
            return Some(format!("it may be in {home}, which is not searched"));
        }
        for field in fields(claim.kind, word).into_iter().take(if is_near_miss { 1 } else { 2 }) {
            if let Some(place) = survey.trace(&field).best() {
                return Some(format!("it may stand for `{field}`, {}", place.describe()));
            }
        }
        if let Some(seed) = seeds(claim, word).iter().find_map(|it| self.open_seed(it, word)) {
            return Some(format!("a framework may generate it from {seed}"));
        }
        if !is_near_miss && let Some(owner) = owners.last() {
            if !self.is_ours(claim, owners) {
                return Some("it may be a library's".to_owned());
            }
            let may_inherit = match owner.as_str() {
                "self" | "this" => claim.kind == Kind::Function && claim.reliance < Reliance::Edits,
                _ => owner.starts_with(char::is_uppercase) && !self.is_closed(owner, claim),
            };
            if may_inherit {
                return Some("it may be inherited or generated".to_owned());
            }
        }
        let is_placed_here =
            claim.placement.as_ref().and_then(|it| self.facts.layout.only_file(&it.file));
        let other_code =
            self.other_code.as_ref().filter(|_| is_placed_here.is_none() && !is_near_miss)?;
        Some(format!("it may be in `{other_code}`, which is not searched"))
    }

    /// Whether what a name is written under is a type or a module of this repository.
    pub(super) fn is_ours(&self, claim: &Claim, owners: &[String]) -> bool {
        let Some(first) = owners.first() else { return false };
        let names = [first.clone(), first.replace('_', "-")];
        let has_module = names.iter().any(|name| !self.facts.layout.with_stem(name).is_empty());
        // `settings.load()` may as well be a variable's, and that has its type's members.
        let is_module =
            has_module && (claim.mention.written.contains("::") || !self.is_value(first));
        matches!(first.as_str(), "crate" | "self" | "super" | "this" | "Self")
            || is_module
            || self.is_real_type(owners)
    }

    pub(super) fn is_real_type(&self, owners: &[String]) -> bool {
        let is_defined = |owner| self.facts.survey.trace(owner).definitions().next().is_some();
        owners
            .last()
            .is_some_and(|owner| owner.starts_with(char::is_uppercase) && is_defined(owner))
    }

    fn is_value(&self, word: &str) -> bool {
        let mut definitions = self.facts.survey.definitions(word);
        definitions.any(|(_, it)| matches!(it.kind, DefinitionKind::Value | DefinitionKind::Field))
    }

    /// Whether all that a type has is written in the code. In Rust, any trait may lend it a method.
    fn is_closed(&self, owner: &str, claim: &Claim) -> bool {
        let mut definitions = self.facts.survey.definitions(owner).peekable();
        definitions.peek().is_some()
            && claim.reliance == Reliance::Asserts
            && definitions.all(|(_, it)| it.kind == DefinitionKind::Type && !it.is_open)
    }

    /// A name in a schema, or a type or a type's field that a macro, an annotation or a base class
    /// may build on.
    fn open_seed(&self, name: &str, word: &str) -> Option<String> {
        let survey = self.facts.survey;
        let is_schema = |path: &str| {
            matches!(extension(path), "proto" | "prisma" | "graphql" | "gql" | "thrift" | "sql")
                || file_name(path).starts_with("schema.")
        };
        let mut places = survey.trace(name).code().take(8);
        let place = places.find(|place| match survey.parsed(place.source) {
            // Data-fetching libraries make a hook of each key of an object.
            _ if is_schema(place.source) || word.starts_with("use") => true,
            None => place.is_definition(),
            Some(parsed) => parsed.outline.named(name).any(|seed| {
                matches!(seed.kind, DefinitionKind::Field | DefinitionKind::Type)
                    && parsed.outline.around(seed.offset).any(|holder| holder.is_open)
            }),
        })?;
        Some(format!("`{name}`, {}", place.describe()))
    }

    fn is_unsearched(&self, path: &str) -> bool {
        let layout = self.facts.layout;
        match layout.locate(path) {
            Some(real) => layout.file(real).is_none(),
            None => {
                path.starts_with(['/', '~'])
                    || file_name(path).starts_with(".env")
                    || (!path.contains(['\\', ':']) && layout.hides(path))
            }
        }
    }
}
