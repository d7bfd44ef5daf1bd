//! Checks a claimed count against the program's own search.

use std::collections::BTreeSet;

use super::{Accepted, Rejection, can_show_absence, shares_term, shown};
use crate::evidence::{Origin, Search, Tally, Target};
use crate::text::counted;
use crate::{Receipt, SearchReceipt};

pub(super) fn accept(
    search: &Search,
    tally: &Tally,
    claimed: usize,
    topic: &BTreeSet<String>,
) -> Result<Accepted, Rejection> {
    let literal = || shown(&search.literal);
    if tally.unread > 0 {
        return Err(match tally.gaps() {
            Some(gaps) => Rejection::Gaps(literal(), gaps),
            None => Rejection::Incomplete(literal()),
        });
    }
    if tally.searched == 0 {
        return Err(Rejection::EmptyScope(literal()));
    }
    if tally.count == 0 && !can_show_absence(&search.literal) {
        return Err(Rejection::NotALiteral(literal()));
    }
    if tally.count != claimed {
        return Err(Rejection::WrongCount(searched_for(search, tally), claimed));
    }
    if let Some(file) = file_named_absent(tally) {
        return Err(Rejection::FileExists(literal(), file.clone()));
    }
    let is_on_topic = shares_term(&search.literal, topic);
    Ok(Accepted { receipt: receipt(search, tally), is_on_topic })
}

/// The file that a path names, when no line mentions that path: such a zero is not absence.
pub(super) fn file_named_absent(tally: &Tally) -> Option<&String> {
    tally.named_file.as_ref().filter(|_| tally.count == 0)
}

pub(super) fn receipt(search: &Search, tally: &Tally) -> Receipt {
    let mut scope = counted(tally.searched, "file");
    if search.target == Target::Paths {
        scope = format!("the paths of {scope}");
    }
    if let Some(package) = &tally.package {
        scope += &format!(" of {package}");
    }
    if let Some(within) = &search.within {
        scope += &format!(" matching {}", shown(within));
    }
    if tally.excluded > 0 {
        scope += &format!("; {} left out as binary, secret or a plan", tally.excluded);
    }
    if let Some(gaps) = tally.gaps() {
        scope += &format!("; not read: {gaps}");
    }
    let mut sources = search.within.iter().chain(tally.hits.iter().map(|hit| &hit.source));
    Receipt::Search(SearchReceipt {
        search: search.literal.clone(),
        within: search.within.clone(),
        target: search.target,
        count: tally.count,
        scope,
        hits: tally.hits.clone(),
        supplied_by_caller: sources.any(|source| Origin::is_added_context(source.trim())),
    })
}

/// A search's result in words, with the places of its first hits.
pub(crate) fn searched_for(search: &Search, tally: &Tally) -> String {
    let mut places: Vec<_> =
        tally.hits.iter().map(|hit| format!("{}:{}", hit.source, hit.line)).collect();
    if tally.count > places.len() {
        places.push("…".into());
    }
    let places =
        if places.is_empty() { String::new() } else { format!(" ({})", places.join(", ")) };
    format!("`{}` is on {}{places}", shown(&search.literal), counted(tally.count, "line"))
}
