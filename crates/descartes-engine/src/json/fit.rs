//! Fitting a result into [`RESULT_CHARS`] by giving up its least useful detail first.
//!
//! A list that is given up is removed and never emptied, since an empty list says "there are none".

use serde_json::{Value, json};

use self::Action::{Clip, Keep, Remove, Shorten, Strip};
use super::{Object, RESULT_CHARS, size};

/// One way to make a result smaller, and the line in `omitted` that owns up to it.
pub(super) struct Cut {
    action: Action,
    note: &'static str,
}

pub(super) enum Action {
    /// Removes a field.
    Remove(&'static str),
    /// Removes these keys wherever they occur inside a field.
    Strip(&'static str, &'static [&'static str]),
    /// Keeps only these keys in the objects inside a field.
    Keep(&'static str, &'static [&'static str]),
    /// Keeps the first few items of a list.
    Shorten(&'static str),
    /// Cuts every string to this many characters, except in the [`NEVER_CLIPPED`] fields.
    Clip(usize),
}

const FEW: usize = 5;

/// These are acted on, or verified, to the letter.
const NEVER_CLIPPED: [&str; 5] = ["next", "hint", "plan", "edits", "coverage"];

pub(super) const fn cut(action: Action, note: &'static str) -> Cut {
    Cut { action, note }
}

/// Makes cuts in order until the result fits. Then it takes back each that a later one made needless,
/// so that one huge field, such as the plan, does not cost the caller everything listed before it.
pub(super) fn by_cuts(whole: Object, cuts: &[Cut], fits: impl Fn(&Object) -> bool) -> Object {
    if fits(&whole) {
        return whole;
    }
    let mut chosen = Vec::new();
    for cut in cuts {
        chosen.push(cut);
        if fits(&apply(&whole, &chosen)) {
            break;
        }
    }
    for index in (0..chosen.len()).rev() {
        let spared = chosen.remove(index);
        if !fits(&apply(&whole, &chosen)) {
            chosen.insert(index, spared);
        }
    }
    apply(&whole, &chosen)
}

/// Drops items from the end of each list in `fields` in turn, until the result fits. `omitted` says
/// how many went, and the `remedy`.
pub(super) fn by_shortening(mut result: Object, fields: &[&str], remedy: &str) -> Object {
    let mut omitted = Vec::new();
    for &field in fields {
        if size::fits(&result) {
            break;
        }
        let mut items = match result.get_mut(field) {
            Some(Value::Array(items)) if !items.is_empty() => std::mem::take(items),
            _ => continue,
        };
        let note = |count: usize| format!("the last {count} of `{field}`: {remedy}");
        // The room is measured with the note at its longest.
        result.insert("omitted".into(), [&omitted[..], &[note(items.len())]].concat().into());
        let room = size::within(&result, RESULT_CHARS).map_or(0, |used| RESULT_CHARS - used);
        omitted.push(note(items.split_off(size::how_many_fit(&items, room)).len()));
        result.insert("omitted".into(), json!(omitted));
        result.insert(field.into(), items.into());
    }
    result
}

fn apply(whole: &Object, cuts: &[&Cut]) -> Object {
    let is_removed =
        |name: &str| cuts.iter().any(|cut| matches!(cut.action, Remove(f) if f == name));
    let kept = whole.iter().filter(|(name, _)| !is_removed(name));
    let mut result: Object = kept.map(|(name, value)| (name.clone(), value.clone())).collect();
    for (name, value) in &mut result {
        for cut in cuts {
            match (&cut.action, &mut *value) {
                (Strip(field, keys), value) if field == name => {
                    retain_keys(value, &|key| !keys.contains(&key));
                }
                (Keep(field, keys), value) if field == name => {
                    retain_keys(value, &|key| keys.contains(&key));
                }
                (Shorten(field), Value::Array(items)) if field == name => items.truncate(FEW),
                (Clip(limit), value) if !NEVER_CLIPPED.contains(&&**name) => {
                    clip(value, *limit);
                }
                _ => {}
            }
        }
    }
    result.insert("omitted".into(), cuts.iter().map(|cut| cut.note).collect());
    result
}

fn retain_keys(value: &mut Value, keep: &impl Fn(&str) -> bool) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| retain_keys(item, keep)),
        Value::Object(fields) => {
            fields.retain(|key, _| keep(key));
            fields.values_mut().for_each(|field| retain_keys(field, keep));
        }
        _ => {}
    }
}

pub(super) fn clip(value: &mut Value, limit: usize) {
    match value {
        Value::String(text) => {
            if let Some((end, _)) = text.char_indices().nth(limit) {
                text.replace_range(end.., "…");
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| clip(item, limit)),
        Value::Object(fields) => fields.values_mut().for_each(|field| clip(field, limit)),
        _ => {}
    }
}
