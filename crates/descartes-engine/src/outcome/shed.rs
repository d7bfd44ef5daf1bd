//! Fitting a result into [`RESULT_CHARS`] by giving up its least useful detail first.
//!
//! A list that is given up is removed and never emptied, since an empty list says "there are none".

use serde_json::Value;

use super::{Object, RESULT_CHARS, size};

/// One way to make a result smaller, and the line in `omitted` that owns up to it.
struct Cut {
    action: Action,
    note: &'static str,
}

enum Action {
    /// Removes a field.
    Remove(&'static str),
    /// Removes these keys wherever they occur inside a field.
    Strip(&'static str, &'static [&'static str]),
    /// Keeps only these keys in the objects inside a field.
    Keep(&'static str, &'static [&'static str]),
    /// Keeps the first few items of a list.
    Shorten(&'static str),
    /// Cuts every string to this many characters, except in tasks, the plan and its edits.
    Clip(usize),
}

const FEW: usize = 5;

const fn cut(action: Action, note: &'static str) -> Cut {
    Cut { action, note }
}

use Action::{Clip, Keep, Remove, Shorten, Strip};

/// Copies go first, then what `report` gives by id, and last what the caller acts on.
const REPORT_CUTS: &[Cut] = &[
    cut(Keep("doubt_tree", &["id", "status", "children"]), "doubt_tree: all but ids and statuses"),
    cut(Remove("knowledge_base"), "knowledge_base: it repeats the settled doubts"),
    cut(
        Strip("doubt_log", &["quote", "hits", "scope"]),
        "doubt_log: the text of receipts; `report` with `doubt` gives it",
    ),
    cut(Remove("pruned"), "pruned: `report` with `doubt` gives each"),
    cut(Remove("doubt_tree"), "doubt_tree: each entry's `parent` gives the tree"),
    cut(Shorten("blocking_questions"), "blocking_questions: all but the first 5"),
    cut(
        Keep("doubt_log", &["id", "parent", "claim", "status", "source"]),
        "doubt_log: all but claims, statuses and sources; `report` with `doubt` gives each in full",
    ),
    cut(Remove("deferred"), "deferred: the plan's last block lists them"),
    cut(Keep("unexamined", &["id"]), "unexamined: all but ids; `report` with `doubt` gives each"),
    cut(Remove("needs_user"), "needs_user: `questions` has the first, and `open_doubts` the count"),
    cut(
        Remove("plan"),
        "plan: apply `edits` to yours, or read it from `report` with `plan_page` 1",
    ),
    cut(Remove("doubt_log"), "doubt_log: `report` with `doubt` gives each; ids count up from 1"),
    cut(Remove("unexamined"), "unexamined: `report` with `doubt` gives each"),
    cut(Shorten("warnings"), "warnings: all but the first 5"),
    cut(
        Strip("questions", &["sides", "searched", "leads"]),
        "questions: their evidence; `report` with `doubt` gives it",
    ),
    cut(Clip(1000), "any text past 1,000 characters"),
    cut(Remove("edits"), "edits: `report` with `plan_page` 1 gives the plan with them applied"),
    cut(Clip(200), "any text past 200 characters"),
    cut(Remove("questions"), "questions: `report` with `doubt` gives each"),
    cut(Remove("warnings"), "warnings"),
    cut(Remove("blocking_questions"), "blocking_questions: `verdict` gives them"),
];

const DOUBT_CUTS: &[Cut] = &[
    cut(Remove("edits"), "edits: `report` with `plan_page` 1 gives the plan with them applied"),
    cut(Clip(4000), "any text past 4,000 characters"),
    cut(Shorten("receipts"), "receipts: all but the first 5"),
    cut(Clip(500), "any text past 500 characters"),
    cut(Remove("question"), "question"),
    cut(Remove("leads"), "leads"),
    cut(Remove("receipts"), "receipts"),
];

pub(super) fn report(result: Object) -> Object {
    fit(result, REPORT_CUTS)
}

pub(super) fn doubt(result: Object) -> Object {
    fit(result, DOUBT_CUTS)
}

/// Makes cuts in order until the result fits. Then it takes back each that a later one made needless,
/// so that one huge field, such as the plan, does not cost the caller everything listed before it.
fn fit(whole: Object, cuts: &[Cut]) -> Object {
    let fits = |result: &Object| size::within(result, RESULT_CHARS).is_some();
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
                (Clip(limit), value) if !["next", "hint", "plan", "edits"].contains(&&**name) => {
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
