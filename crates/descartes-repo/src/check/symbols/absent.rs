//! Weighs a name that no code has.
//!
//! It is missing if the plan plainly counts on it, or if it is a slip for a real name. Either way no
//! part of the plan may create it, and nothing out of sight may supply it.

use descartes_core::evidence::{Reference, ReferenceKind as Kind};
use descartes_plan::references::{Claim, Hedge, Reliance};

use super::Symbols;
use super::slip::Slip;
use crate::check::findings::Findings;
use crate::spelling::{self, is_changelog};

/// How many lines of a plan may lie between "update X" and the code that shows the result.
const REACH_OF_STEP: usize = 25;

/// How surely the plan brings a name into being.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Making {
    No,
    /// A sentence or a snippet could be read so.
    Perhaps,
    /// Its code defines it.
    Declares,
    /// Its prose says so.
    Creates,
}

/// What is known of one such name.
struct Absent<'a> {
    symbols: &'a Symbols<'a>,
    claim: &'a Claim,
    owners: &'a [String],
    word: &'a str,
    /// It is written under a type or a module of this repository.
    is_ours: bool,
    making: Making,
    slip: Slip,
    suggestion: Option<String>,
}

impl Symbols<'_> {
    pub(super) fn absent(&self, claim: &Claim, owners: &[String], word: &str) -> Option<Reference> {
        let (making, is_ours) = (self.making(claim, owners, word), self.is_ours(claim, owners));
        let is_under_crate = claim.mention.written.contains("::")
            && owners.first().is_some_and(|first| !first.starts_with(char::is_uppercase));
        let is_foreign = spelling::is_well_known(word)
            || (is_under_crate && !is_ours)
            || (claim.kind == Kind::Flag && self.facts.plan.foreign_flags.contains(word));
        if is_foreign && making != Making::Creates {
            return None;
        }
        let (suggestion, slip) = self.slip(claim, word);
        let name = Absent { symbols: self, claim, owners, word, is_ours, making, slip, suggestion };
        match (claim.reliance, making) {
            (Reliance::Incidental, _) => name.only_in_code(),
            (_, Making::Declares | Making::Creates) => name.made(),
            (reliance, Making::Perhaps) if reliance < Reliance::Edits => name.made(),
            _ => name.unmade(),
        }
    }

    fn making(&self, claim: &Claim, owners: &[String], word: &str) -> Making {
        let plan = self.facts.plan;
        let has_new_owner = owners.last().is_some_and(|owner| {
            self.is_planned(owner) && self.facts.survey.trace(owner).definitions().next().is_none()
        });
        let is_shown = plan.uncalled.contains(word)
            || (word.contains('-') && plan.shown.contains(word))
            || (plan.in_snippets.contains(word) && claim.reliance < Reliance::Edits);
        if self.created.contains(word) || self.is_brought(word) {
            Making::Creates
        } else if plan.declared.contains_key(word) || has_new_owner {
            Making::Declares
        } else if self.maybe_created.contains(word) || is_shown {
            Making::Perhaps
        } else {
            Making::No
        }
    }
}

impl Absent<'_> {
    fn unsure(self, why: impl Into<String>) -> Option<Reference> {
        Some(self.claim.unsure(why, self.suggestion))
    }

    fn missing(self, why: impl Into<String>) -> Option<Reference> {
        let Self { symbols, claim, owners, word, slip, is_ours, .. } = self;
        let is_near_miss = slip == Slip::Strong || (slip == Slip::Fair && is_ours);
        let (survey, why) = (symbols.facts.survey, why.into());
        match symbols.blind_spot(claim, owners, word, is_near_miss) {
            Some(spot) => self.unsure(format!("{why}; {spot}")),
            // No count could tell the comment from code.
            None if survey.trace(word).comment().is_some() => self.unsure(why),
            None => Some(claim.missing(why, self.suggestion, survey.proof(word, claim.kind))),
        }
    }

    /// A name that the plan's prose never has.
    fn only_in_code(self) -> Option<Reference> {
        let is_own_path =
            self.is_ours && self.claim.kind != Kind::Function && self.owners.len() > 1;
        let is_new = match self.making {
            Making::Creates => true,
            // Code that shows a real type with a member that it lacks may only remember it wrongly.
            Making::Declares => !self.symbols.is_real_type(self.owners),
            Making::Perhaps | Making::No => false,
        };
        let is_telling = !is_new && (self.slip == Slip::Strong || is_own_path);
        self.unsure("used in the plan's code, but defined nowhere").filter(|_| is_telling)
    }

    /// A name that the plan makes, unless it also treats it as being there already.
    fn made(self) -> Option<Reference> {
        let Self { symbols, claim, word, making, slip, .. } = self;
        let plan = symbols.facts.plan;
        // "Update X", and then X as it will be, does not create it.
        let ahead = plan.declared.get(word).and_then(|line| line.checked_sub(claim.mention.line));
        let is_rewritten =
            claim.reliance == Reliance::Edits && ahead.is_some_and(|lines| lines <= REACH_OF_STEP);
        let is_slip = (is_rewritten && slip > Slip::No)
            || (claim.reliance == Reliance::Asserts && slip == Slip::Strong);
        // "X is not defined", and then X in code, does.
        if making == Making::Declares && is_slip && !symbols.denied.contains(word) {
            return self.missing("no code has this name");
        }
        let is_assumed =
            claim.supposition == Some(Hedge::Assumption) || plan.assumed.contains(word);
        if making < Making::Creates && (is_assumed || is_rewritten) {
            return self.unsure("taken to exist, but only the plan's code has it");
        }
        let adds_a_word = self.suggestion.as_ref().is_some_and(|real| real.len() + 1 < word.len());
        let is_doubtful = match (making, claim.reliance) {
            // A plan that moves a function both adds it and removes it, so it must be there.
            (_, Reliance::Asserts | Reliance::Edits) => slip > Slip::No,
            (Making::Creates, Reliance::Calls | Reliance::Leans) => slip == Slip::Strong,
            (Making::Creates, _) if self.may_be_product() => return None,
            (Making::Creates, _) => false,
            // New names often add a word to an old one.
            (Making::Declares, Reliance::Named | Reliance::Hedged) if adds_a_word => false,
            _ => slip >= Slip::Fair,
        };
        if is_doubtful {
            self.unsure("new, or a slip for a name that exists")
        } else {
            Some(claim.planned())
        }
    }

    fn unmade(self) -> Option<Reference> {
        let trace = self.symbols.facts.survey.trace(self.word);
        let why = match (trace.comment(), trace.docs) {
            (Some(comment), _) => format!("only {}", comment.describe()),
            (None, Some(docs)) => format!("only in prose, at {}:{}", docs.source, docs.line),
            (None, None) => "no code has this name".to_owned(),
        };
        if self.is_relied_on() && !self.has_excuse() {
            self.missing(why)
        } else {
            self.is_worth_a_look().then(|| self.unsure(why))?
        }
    }

    /// Without backticks, "GitHub" is shaped like a type.
    fn may_be_product(&self) -> bool {
        !self.claim.is_quoted && self.claim.kind == Kind::Type
    }

    /// Whether the wording, with the likeness to a real name, is enough to block on.
    fn is_relied_on(&self) -> bool {
        let Self { claim, word, slip, .. } = *self;
        let word_count = spelling::words(word).len();
        if !claim.is_quoted && !claim.mention.written.ends_with(')') && claim.kind != Kind::Flag {
            return claim.reliance >= Reliance::Calls
                && (slip == Slip::Strong || (word_count > 2 && slip > Slip::No));
        }
        let is_compound = word_count > 1;
        let is_code_shaped = is_compound
            || matches!(claim.kind, Kind::Function | Kind::Flag | Kind::ConfigKey | Kind::Type);
        // Variables and flags are often another program's.
        let is_shared =
            matches!(claim.kind, Kind::EnvVar | Kind::Flag | Kind::Constant | Kind::ConfigKey);
        match claim.reliance {
            Reliance::Asserts => {
                is_code_shaped || slip > Slip::No || !word.contains(char::is_lowercase)
            }
            Reliance::Edits => is_code_shaped || slip > Slip::No,
            Reliance::Calls => slip >= Slip::Fair || (is_compound && !is_shared),
            Reliance::Leans | Reliance::Adopts if claim.is_term => {
                is_compound && slip == Slip::Strong
            }
            Reliance::Leans | Reliance::Adopts => is_compound && slip >= Slip::Fair,
            Reliance::Named => {
                is_compound && claim.is_quoted && !claim.is_term && slip == Slip::Strong
            }
            Reliance::Hedged | Reliance::Incidental => false,
        }
    }

    /// Whether the plan or the docs give a reason for the name's not being in the code.
    fn has_excuse(&self) -> bool {
        let Self { symbols, claim, word, slip, .. } = *self;
        let is_asserted = claim.reliance == Reliance::Asserts;
        // Prose can be the product, as prompts and templates are, but it defines no function.
        let is_called =
            matches!(claim.kind, Kind::Function | Kind::Type) && claim.reliance >= Reliance::Calls;
        let docs = symbols.facts.survey.trace(word).docs;
        let is_documented = docs.is_some_and(|docs| !is_changelog(docs.source)) && !is_called;
        // The plan's own code may bring it in from a library.
        let may_be_imported =
            symbols.facts.plan.shown.contains(word) && slip == Slip::No && !self.is_ours;
        // Tests are listed under the file that is to get them.
        let may_be_new = claim.is_introduced || word.to_lowercase().starts_with("test");
        let may_be_method = claim.has_receiver && claim.reliance < Reliance::Edits;
        (self.making == Making::Perhaps && slip < Slip::Strong)
            || (!is_asserted && (may_be_new || may_be_method) && slip < Slip::Strong)
            || (!is_asserted && (is_documented || may_be_imported))
            || symbols.does_without(claim, word)
    }

    /// Most names in a plan that no code has are new, and a warning for each would drown the others.
    fn is_worth_a_look(&self) -> bool {
        let Self { symbols, claim, owners, word, slip, is_ours, .. } = *self;
        let is_function = claim.kind == Kind::Function;
        let is_code_shaped = spelling::words(word).len() > 1
            || (is_function
                && (is_ours || (owners.is_empty() && claim.reliance >= Reliance::Calls)));
        let is_in_comment = symbols.facts.survey.trace(word).comment().is_some();
        match claim.reliance {
            _ if slip >= Slip::Fair => {
                claim.is_quoted || claim.reliance >= Reliance::Adopts || slip == Slip::Strong
            }
            _ if self.may_be_product() => claim.reliance >= Reliance::Edits && slip > Slip::No,
            Reliance::Asserts | Reliance::Edits | Reliance::Calls => {
                is_code_shaped
                    || is_in_comment
                    || (!owners.is_empty() && claim.reliance > Reliance::Calls)
            }
            _ if !owners.is_empty() && !is_ours => is_function && slip > Slip::No,
            Reliance::Leans | Reliance::Adopts => is_code_shaped,
            Reliance::Named => {
                let seems_old =
                    slip > Slip::No || is_ours || is_in_comment || claim.placement.is_some();
                is_code_shaped && claim.is_quoted && (seems_old || (is_function && !claim.is_term))
            }
            Reliance::Hedged | Reliance::Incidental => {
                is_code_shaped && claim.is_quoted && claim.is_supposed()
            }
        }
    }
}
