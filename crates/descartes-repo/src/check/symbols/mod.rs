//! Weighs the functions, types, constants, keys, variables and flags that a plan names.

mod absent;
mod blind_spots;
mod kin;
mod present;
mod slip;

use std::collections::BTreeSet;

use descartes_core::evidence::{Presence, Reference, ReferenceKind as Kind};
use descartes_plan::references::{Claim, Name, Reliance};
use rustc_hash::FxHashSet;

use self::kin::Kin;
use self::present::Sighted;
use super::findings::Findings;
use crate::facts::Facts;
use crate::similar::Lexicon;
use crate::survey::needles::spellings;

pub(super) struct Symbols<'a> {
    facts: Facts<'a>,
    /// What the plan's prose creates, may create or denies, whatever it is written under.
    created: FxHashSet<&'a str>,
    maybe_created: FxHashSet<&'a str>,
    denied: FxHashSet<&'a str>,
    named: FxHashSet<&'a str>,
    named_files: BTreeSet<&'a str>,
    lexicon: Lexicon<Kin<'a>>,
    other_code: Option<String>,
}

fn word_of(claim: &Claim) -> Option<&str> {
    match &claim.name {
        Name::Symbol { word, .. } | Name::Flag(word) => Some(word),
        _ => None,
    }
}

impl<'a> Symbols<'a> {
    pub(super) fn new(facts: Facts<'a>) -> Self {
        let claims = facts.plan.claims.iter().filter_map(|claim| Some((claim, word_of(claim)?)));
        let words = |admits: fn(&Claim) -> bool| -> FxHashSet<_> {
            claims.clone().filter(|(claim, _)| admits(claim)).map(|(_, word)| word).collect()
        };
        let is_open = |&(claim, word): &(&Claim, &str)| {
            let is_settled = (claim.is_created && claim.reliance < Reliance::Leans)
                || (claim.reliance == Reliance::Incidental
                    && facts.plan.declared.contains_key(word));
            !is_settled && facts.survey.trace(word).code().next().is_none()
        };
        Self {
            facts,
            created: words(|claim| claim.is_created),
            maybe_created: words(|claim| claim.may_be_created),
            denied: words(|claim| claim.is_denied),
            named: words(|_| true),
            named_files: facts.named_files(),
            other_code: blind_spots::other_code(facts),
            lexicon: kin::of(facts, &Vec::from_iter(claims.clone().filter(is_open))),
        }
    }

    pub(super) fn judge(&self, claim: &Claim, owners: &[String], word: &str) -> Option<Reference> {
        let Facts { survey, layout, .. } = self.facts;
        let sighted = spellings(claim.kind, word).into_iter().find_map(|spelling| {
            let trace = survey.trace(&spelling);
            Some(Sighted { claim, word, trace, best: trace.best()? })
        });
        let module = || layout.with_stem(word).first().filter(|_| claim.kind != Kind::Flag);
        let finding = match (sighted, module()) {
            (Some(name), _) => self.present(name, owners)?,
            (None, Some(module)) => claim.found(format!("at {module}")),
            (None, None) => self.absent(claim, owners, word)?,
        };
        let is_noise = claim.reliance == Reliance::Incidental
            || (!claim.is_quoted && claim.reliance <= Reliance::Named);
        (finding.status != Presence::Found || !is_noise).then_some(finding)
    }

    /// Whether the plan's prose creates the name, its code defines it, or a new file brings it.
    fn is_planned(&self, word: &str) -> bool {
        let plan = self.facts.plan;
        self.created.contains(word) || plan.declared.contains_key(word) || self.is_brought(word)
    }

    /// Whether a snippet or another part adds the name, or it is that of a new file.
    fn is_brought(&self, word: &str) -> bool {
        let Facts { plan, layout, .. } = self.facts;
        plan.added.contains(word) || (plan.makes_module(word) && layout.with_stem(word).is_empty())
    }

    fn does_without(&self, claim: &Claim, word: &str) -> bool {
        self.denied.contains(word) && !claim.is_needed()
    }
}
