//! The contexts that callers add to a run, and their limits.

use descartes_core::limits;

use super::input::Input;
use crate::mask::Mask;
use crate::store::Store;
use crate::{Error, NamedContext, RunId};

const MOST_CONTEXTS: usize = 16;
/// Every call on a run loads all of them.
const TOTAL_BYTES: usize = limits::CONTEXT_BYTES / 4;
const NAME_CHARS: usize = 64;

impl NamedContext {
    /// Checks each context by itself, and masks it.
    pub(crate) fn masked(all: Vec<Self>, mask: &Mask) -> Result<Vec<Self>, Error> {
        let masked = |(index, Self { name, text }): (usize, Self)| {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
            // After a colon, `12` and `L12-L14` are lines of the first context.
            let reads_as_lines = name.chars().all(|c| c.is_ascii_digit() || "L-".contains(c));
            if name.len() > NAME_CHARS || !name.chars().all(is_allowed) || reads_as_lines {
                let problem = "must be a word such as `rfc9110`: up to 64 letters, digits, `.`, \
                    `_` and `-`, and not a number";
                Err(refusal(index, "name", problem))
            } else if mask.text(&name) != name {
                Err(refusal(index, "name", "looks like a key: choose another"))
            } else if text.trim().is_empty() {
                Err(refusal(index, "text", "is empty: pass the text itself"))
            } else if text.len() > TOTAL_BYTES {
                Err(too_large(index))
            } else {
                Ok(Self { name, text: mask.text(&text) })
            }
        };
        all.into_iter().enumerate().map(masked).collect()
    }

    /// Those of `offered` that a run with `known` lacks, if it has room for them all.
    pub(super) fn new_among(offered: &[Self], mut known: Vec<Self>) -> Result<Vec<Self>, Error> {
        let before = known.len();
        for (index, context) in offered.iter().enumerate() {
            match known.iter().find(|other| other.name == context.name) {
                Some(other) if other.text == context.text => continue,
                Some(Self { name, .. }) => {
                    let problem = format!("`{name}` already names another text: use a new name");
                    return Err(refusal(index, "name", &problem));
                }
                None => known.push(context.clone()),
            }
            if known.len() > MOST_CONTEXTS {
                let problem = format!("a run takes at most {MOST_CONTEXTS} names: join the texts");
                return Err(refusal(index, "name", &problem));
            }
            if known.iter().map(|context| context.text.len()).sum::<usize>() > TOTAL_BYTES {
                return Err(too_large(index));
            }
        }
        Ok(known.split_off(before))
    }
}

/// The contexts that callers have added to a run since position `start`, and where its log ends.
pub(super) fn added_contexts(
    store: &Store,
    run: &RunId,
    start: u32,
) -> Result<(Vec<NamedContext>, u32), Error> {
    let context = |entry| match Input::from_entry(entry) {
        Some(Input::Context { name, text }) => Ok(NamedContext { name, text }),
        _ => Err(Error::CannotResume(run.clone())),
    };
    let (entries, end) = store.entries_tagged(run, Input::CONTEXT, start)?;
    Ok((entries.into_iter().map(context).collect::<Result<_, _>>()?, end))
}

fn too_large(index: usize) -> Error {
    refusal(index, "text", "takes the run's added context past 8 MiB: pass only what matters")
}

fn refusal(index: usize, field: &str, problem: &str) -> Error {
    Error::invalid(format!("context[{index}].{field}"), format!("{problem}. Nothing was taken"))
}
