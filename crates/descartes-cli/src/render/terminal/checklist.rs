//! Coverage in a terminal: one line for each part or related file.

use console::{Alignment, pad_str, truncate_str};
use textwrap::core::display_width;

use crate::output::inert;
use crate::render::coverage::{Checklist, Row};
use crate::render::digest::Digest;
use crate::render::page::{BOLD, CYAN, DIM, Page, YELLOW, paint};
use crate::render::{exhibit, inline};

pub(super) fn write(page: &mut Page, run: &Digest, list: &Checklist) {
    page.gap();
    page.prose(&format!("{}  ", paint(BOLD, list.title)), DIM, &list.share);

    let widest = page.width() * 2 / 5;
    let names: Vec<_> = list.rows.iter().map(|row| name(row, widest)).collect();
    let column = names.iter().map(|name| display_width(name)).max().unwrap_or_default().min(widest);
    for (row, name) in list.rows.iter().zip(&names) {
        let (sign_style, style) = if row.account.examined { (CYAN, DIM) } else { (YELLOW, YELLOW) };
        let name = pad_str(name, column, Alignment::Left, None);
        let lead = format!("  {} {name}  ", paint(sign_style, row.sign()));
        page.clipped(&lead, style, &inline::one_line(&account(row)));
        if let Some(place) = run.place_in_file(row.line) {
            page.unbroken("    ", &[(DIM, &place)]);
        }
    }
}

/// Inert, since it goes in a lead. A title is cut to fit, and a path stays whole, to be copied.
fn name(row: &Row, widest: usize) -> String {
    let name = inert::text(&inline::one_line(row.name));
    if row.line.is_some() { truncate_str(&name, widest, "…").into_owned() } else { name }
}

/// The reader's words come last, since the line is cut at the edge.
fn account(row: &Row) -> String {
    let account = row.account;
    if !account.examined {
        return row.word().into();
    }
    let doubts: Vec<_> = account.doubts.iter().map(|id| format!("#{id}")).collect();
    let locations: Vec<_> = account.receipts.iter().map(exhibit::in_brief).collect();
    let pieces = [doubts.join(", "), locations.join(", "), account.why.clone().unwrap_or_default()];
    pieces.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" · ")
}
