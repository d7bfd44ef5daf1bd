//! Makes the edits of a masked plan apply to the user's own copy, which has the secrets.

use std::ops::Range;

use descartes_core::{AppliedEdit, Report, without_marked_block};
use descartes_plan::files;
use descartes_plan::masks::MASK;

use crate::plan_files;
use crate::types::fingerprint::essence;

/// A shorter `find`, or one of a single word, may also occur in a secret.
const FEWEST_BYTES: usize = 8;

/// Rewrites the edits so that none takes in a mask, and warns of each that has to.
/// They still make the same plan of `original`.
pub(super) fn fit_edits(original: &str, report: &mut Report) {
    if !original.contains(MASK) && !report.plan.contains(MASK) {
        return;
    }
    let mut plan = without_marked_block(original);
    let mut edited = plan.clone();
    report.edits.iter().for_each(|edit| plan_files::apply(edit, &mut edited));
    // Then `original` is a task, and the edits are to a draft that the user has no copy of.
    if essence(&edited) != essence(&report.plan) {
        return;
    }
    for edit in std::mem::take(&mut report.edits) {
        if let Some(parts) = around_masks(&plan, &edit) {
            report.edits.extend(parts);
        } else {
            report.edits.push(edit.clone());
            report.warnings.push(format!(
                "edit {} cannot be made without a secret: where it has `{MASK}`, read the value in \
                 your own copy",
                report.edits.len()
            ));
        }
        plan_files::apply(&edit, &mut plan);
    }
}

/// One edit for each stretch between masks that `edit` changes. `None` if it adds, drops or moves one.
fn around_masks(plan: &str, edit: &AppliedEdit) -> Option<Vec<AppliedEdit>> {
    let Some(start) = plan.find(&edit.find).filter(|_| !edit.find.is_empty()) else {
        return (!edit.replace.contains(MASK)).then(|| vec![edit.clone()]);
    };
    // To be unique, `find` may reach into part of a mask.
    let end = start + edit.find.len();
    let masks = plan.match_indices(MASK).map(|(at, _)| at..at + MASK.len());
    let touched = masks.filter(|mask| mask.start < end && start < mask.end);
    let whole = touched.fold(start..end, |it, mask| it.start.min(mask.start)..it.end.max(mask.end));
    let new = [&plan[whole.start..start], &edit.replace, &plan[end..whole.end]].concat();
    let (old, new): (Vec<_>, Vec<_>) =
        (plan[whole.clone()].split(MASK).collect(), new.split(MASK).collect());
    if old.len() == 1 && new.len() == 1 && is_telling(&edit.find) {
        return Some(vec![edit.clone()]);
    }
    // Of several masks, only their labels tell which is which.
    let label = |text: &&str| text.split_whitespace().rev().take(2).collect::<String>();
    let mut labels = old.iter().map(label).zip(new.iter().map(label)).take(old.len() - 1);
    if old.len() != new.len() || (old.len() > 2 && labels.any(|(old, new)| old != new)) {
        return None;
    }

    let (mut plan, mut at, mut parts) = (plan.to_owned(), whole.start, Vec::new());
    for (old, new) in old.iter().zip(&new) {
        if old != new {
            let place = at..at + old.len();
            let wide = unique_around(&plan, &place)?;
            let mut part = edit.clone();
            part.replace = [&plan[wide.start..at], new, &plan[place.end..wide.end]].concat();
            part.find = plan[wide].to_owned();
            parts.push(part);
            plan.replace_range(place, new);
        }
        at += new.len() + MASK.len();
    }
    Some(parts)
}

fn is_telling(find: &str) -> bool {
    find.len() >= FEWEST_BYTES && find.trim().contains(char::is_whitespace)
}

/// Widens `place` until its text occurs once, but into no mask and no other file.
fn unique_around(plan: &str, place: &Range<usize>) -> Option<Range<usize>> {
    let mut files = files::split(plan).into_iter().map(|file| file.range());
    let file = files.find(|it| it.start <= place.start && place.end <= it.end);
    let file = file.unwrap_or(0..plan.len());
    let floor = plan[..place.start].rfind(MASK).map_or(0, |at| at + MASK.len()).max(file.start);
    let ceiling =
        plan[place.end..].find(MASK).map_or(plan.len(), |at| place.end + at).min(file.end);
    let (mut wide, mut reach) = (place.clone(), FEWEST_BYTES);
    loop {
        let (text, is_widest) = (&plan[wide.clone()], wide == (floor..ceiling));
        if !text.is_empty()
            && plan.find(text) == plan.rfind(text)
            && (is_widest || is_telling(text))
        {
            return Some(wide);
        } else if is_widest {
            return None;
        }
        wide = plan.floor_char_boundary(wide.start.saturating_sub(reach)).max(floor)
            ..plan.ceil_char_boundary(wide.end + reach).min(ceiling);
        reach *= 2;
    }
}
