//! Judges whether an absent name is a slip for a real one.

use descartes_core::evidence::ReferenceKind as Kind;
use descartes_plan::references::Claim;

use super::Symbols;
use super::kin::Kin;
use crate::similar::Likeness;
use crate::spelling::words;

/// How likely that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slip {
    No,
    Faint,
    Fair,
    Strong,
}

impl Symbols<'_> {
    /// The real name to suggest, and how likely it is that the plan means it.
    pub(super) fn slip(&self, claim: &Claim, word: &str) -> (Option<String>, Slip) {
        let Some((kin, likeness)) = self.likest(claim, word, |_| true) else {
            let flag = if claim.kind == Kind::Flag { self.derived_flag(word) } else { None };
            return (flag, Slip::No);
        };
        let is_at_hand = |kin: &Kin<'_>| self.named_files.contains(kin.source);
        // A plan that names both knows that they are two.
        if self.is_in_plan(kin) {
            return match self.likest(claim, word, |kin| !self.is_in_plan(kin)) {
                Some((other, as_like)) if as_like == likeness && is_at_hand(other) => {
                    (Some(other.name.clone()), Slip::Faint)
                }
                _ => (Some(kin.name.clone()), Slip::No),
            };
        }
        let theirs = words(&kin.name);
        let shared = words(word).iter().filter(|word| theirs.contains(word)).count();
        let slip = match likeness {
            Likeness::Close => Slip::Strong,
            Likeness::Near if shared >= 2 && is_at_hand(kin) => Slip::Strong,
            Likeness::Near if shared >= 2 => Slip::Fair,
            _ if is_at_hand(kin) && kin.is_function => Slip::Fair,
            // That `get_headers` holds `get` says nothing.
            _ if theirs.len() == 1 => return (None, Slip::No),
            _ => Slip::Faint,
        };
        (Some(kin.name.clone()), slip)
    }

    fn is_in_plan(&self, kin: &Kin<'_>) -> bool {
        self.named.contains(kin.name.trim_start_matches('-'))
            || self.facts.plan.shown.contains(&kin.name)
    }

    /// The likest real name of the same sort.
    fn likest(
        &self,
        claim: &Claim,
        word: &str,
        admits: impl Fn(&Kin<'_>) -> bool,
    ) -> Option<(&Kin<'_>, Likeness)> {
        let is_flag = claim.kind == Kind::Flag;
        // With a capital, a call may as well construct a type.
        let is_function = claim.kind == Kind::Function && !word.starts_with(char::is_uppercase);
        let is_of_sort = |kin: &Kin<'_>| {
            kin.name.starts_with("--") == is_flag
                && (is_flag || !kin.name.contains('-') || word.contains('-'))
                && (kin.is_function || !is_function)
                && style(&kin.name) == style(word)
        };
        let likest = self.lexicon.likest(word, |kin| is_of_sort(kin) && admits(kin));
        likest.filter(|&(_, likeness)| likeness == Likeness::Close || words(word).len() > 1)
    }

    /// The flag that a library would derive from a field, or a bare string, of nearly this name.
    fn derived_flag(&self, word: &str) -> Option<String> {
        let (real, likeness) =
            self.lexicon.likest(word, |kin| !kin.name.starts_with(['-', '_']))?;
        (likeness == Likeness::Close).then(|| format!("--{}", words(&real.name).join("-")))
    }
}

/// What a name shares with any that it could be a slip for: its case, and whether it is a test's.
fn style(name: &str) -> [bool; 4] {
    let name = name.trim_start_matches(['-', '_']);
    let is_test = name.starts_with("test") || name.starts_with("Test");
    [
        name.starts_with(char::is_uppercase),
        name.contains(char::is_lowercase),
        is_test,
        name.ends_with('_'),
    ]
}
