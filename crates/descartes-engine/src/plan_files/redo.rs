//! Makes a run's edits to a text that may have changed since, and may have some of them already.

use std::borrow::Cow;

use descartes_plan::masks::MASK;

const SHOWN_CHARS: usize = 80;

/// One edit. An empty `find` appends.
pub(crate) struct Edit<'a> {
    pub(crate) find: &'a str,
    pub(crate) replace: &'a str,
}

/// Why an edit cannot be made.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Misfit {
    #[error("it no longer has {0:?}")]
    Gone(String),
    #[error("it has {0:?} more than once")]
    Repeated(String),
    #[error("the edit to {0:?} holds a masked secret")]
    Masked(String),
}

/// `text` with each of `edits` that it lacks, and how many that was. They were made to `original`.
pub(crate) fn redo(
    text: &str,
    original: &str,
    edits: &[Edit<'_>],
) -> Result<(String, usize), Misfit> {
    let newline = newline_of(text);
    let edits: Vec<_> = edits
        .iter()
        .map(|it| (ending_in(it.find, newline), ending_in(it.replace, newline)))
        .collect();

    // How often each replacement stood in the plan before its edit.
    let mut plan = ending_in(original, newline).into_owned();
    let mut counts = Vec::new();
    for (find, replace) in &edits {
        counts.push(plan.matches(&**replace).count());
        make(&mut plan, find, replace, newline);
    }
    // An edit may rewrite an earlier one's words, so the last is undone first.
    let (mut undone, mut is_made) = (text.to_owned(), vec![false; edits.len()]);
    for (index, (find, replace)) in edits.iter().enumerate().rev() {
        let count = undone.matches(&**replace).count();
        is_made[index] = if replace.contains(&**find) {
            count > counts[index]
        } else {
            !undone.contains(&**find)
                && (count > counts[index] || find.contains(&**replace))
                && count > 0
        };
        if is_made[index] && count == 1 {
            undone = undone.replacen(&**replace, find, 1);
        }
    }

    let (mut text, mut made) = (text.to_owned(), 0);
    for ((find, replace), is_made) in edits.iter().zip(is_made) {
        let shown = || find.chars().take(SHOWN_CHARS).collect();
        // An earlier edit, made just now, may have brought in what this one takes out.
        if is_made && (replace.contains(&**find) || made == 0 || !text.contains(&**find)) {
            continue;
        } else if replace.contains(MASK) && !(find.contains(MASK) && text.contains(&**find)) {
            return Err(Misfit::Masked(shown()));
        } else if !text.contains(&**find) {
            return Err(Misfit::Gone(shown()));
        } else if !find.is_empty() && text.find(&**find) != text.rfind(&**find) {
            return Err(Misfit::Repeated(shown()));
        }
        make(&mut text, find, replace, newline);
        made += 1;
    }
    Ok((text, made))
}

/// Makes one edit. What it appends stands on lines of its own.
pub(crate) fn make(plan: &mut String, find: &str, replace: &str, newline: Option<&str>) {
    if find.is_empty() {
        end_line(plan, newline);
        plan.push_str(replace);
        end_line(plan, newline);
    } else {
        *plan = plan.replacen(find, replace, 1);
    }
}

pub(crate) fn end_line(text: &mut String, newline: Option<&str>) {
    if !text.ends_with(['\n', '\r']) {
        text.push_str(newline.unwrap_or("\n"));
    }
}

/// The ending that all of the text's lines have, if they have the same.
pub(crate) fn newline_of(text: &str) -> Option<&'static str> {
    match (text.matches("\r\n").count(), text.matches('\n').count(), text.matches('\r').count()) {
        (0, 1.., 0) => Some("\n"),
        (0, 0, 1..) => Some("\r"),
        (both @ 1.., feeds, _) if both == feeds => Some("\r\n"),
        _ => None,
    }
}

pub(crate) fn ending_in<'a>(text: &'a str, newline: Option<&str>) -> Cow<'a, str> {
    newline.map_or(text.into(), |newline| {
        text.replace("\r\n", "\n").replace(['\r', '\n'], newline).into()
    })
}
