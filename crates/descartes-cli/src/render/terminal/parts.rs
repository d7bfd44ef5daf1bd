//! The pieces of a text report.

use descartes_core::{
    DoubtId, DoubtNode, Knowledge, LogEntry, Note, Question, Receipt, SetAside, Status,
};
use textwrap::core::display_width;

use crate::render::change::{self, Change, Line};
use crate::render::digest::{self, Digest};
use crate::render::exhibit::{self, Exhibit};
use crate::render::inline;
use crate::render::mark::Mark;
use crate::render::page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW, paint, tone};

const GLIMPSE_LINES: usize = 3;
/// The fewest characters of unchanged text that stay beside a change.
const LEAST_CONTEXT: usize = 16;

/// How much of a receipt to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// Its first lines, each cut at the edge.
    Glimpse,
    Full,
}

pub(super) fn sign(mark: Mark) -> String {
    paint(tone(mark), mark.sign())
}

/// What goes before a doubt in the tree.
pub(super) fn twig(entry: &LogEntry, sign: &str) -> String {
    let indent = "  ".repeat(entry.depth as usize + 1);
    let shape = if entry.depth == 0 { "◆" } else { "↳" };
    format!("{indent}{} {sign} ", paint(DIM, shape))
}

pub(super) fn branch(page: &mut Page, run: &Digest, node: &DoubtNode) {
    let entry = &node.entry;
    let (doubt, id) = (inline::one_line(&entry.doubt), format!(" #{}", entry.id));
    page.spans(&twig(entry, &sign(Mark::of(entry.status))), &[(BOLD, &doubt), (DIM, &id)]);
    let indent = "  ".repeat(entry.depth as usize + 3);
    place(page, &indent, run, entry);
    // A question comes later, with its reasons.
    if run.question(entry.id).is_none() {
        finding(page, &indent, entry, Detail::Glimpse);
    }
    // A claim that holds breaks nothing.
    if entry.status != Status::Confirmed {
        breaks(page, &indent, entry);
    }
    node.children.iter().for_each(|child| branch(page, run, child));
}

/// Which file a doubt is about, if the plan is in several.
pub(super) fn place(page: &mut Page, indent: &str, run: &Digest, entry: &LogEntry) {
    if let Some(place) = run.place_in_file(entry.line) {
        page.unbroken(indent, &[(DIM, "In "), (DIM, &place)]);
    }
}

pub(super) fn breaks(page: &mut Page, indent: &str, entry: &LogEntry) {
    if let Some(breaks) = &entry.breaks {
        let label = format!("{}: ", digest::BREAKS);
        page.spans(indent, &[(DIM, &label), (PLAIN, &inline::one_line(breaks))]);
    }
}

pub(super) fn finding(page: &mut Page, indent: &str, entry: &LogEntry, detail: Detail) {
    if !entry.resolution.is_empty() {
        page.prose(indent, PLAIN, &entry.resolution);
    }
    entry.receipts.iter().for_each(|proof| receipt(page, indent, proof, detail));
    leads(page, indent, &entry.leads);
}

fn receipt(page: &mut Page, indent: &str, receipt: &Receipt, detail: Detail) {
    let most_lines = if detail == Detail::Glimpse { GLIMPSE_LINES } else { usize::MAX };
    let Exhibit { location, remark, lines, .. } = Exhibit::of(receipt);
    let remark = remark.map(|remark| format!(" ({remark})")).unwrap_or_default();
    let is_search = matches!(receipt, Receipt::Search(_));
    let write = if is_search { Page::spans } else { Page::unbroken };
    write(page, indent, &[(CYAN, &location), (DIM, &remark)]);
    let lead = format!("{indent}{} ", paint(DIM, "│"));
    for line in lines.iter().take(most_lines) {
        // A quote's lines are in its location already.
        let has_place = is_search && !line.place.is_empty();
        let place = if has_place { format!("{}: ", line.place) } else { String::new() };
        match detail {
            Detail::Glimpse => page.clipped(&lead, DIM, &format!("{place}{}", line.text)),
            Detail::Full => page.spans(&lead, &[(DIM, &place), (PLAIN, line.text)]),
        }
    }
    if lines.len() > most_lines {
        page.prose(&lead, DIM, &format!("… and {} more", lines.len() - most_lines));
    }
}

fn leads(page: &mut Page, indent: &str, urls: &[String]) {
    for url in urls {
        page.unbroken(indent, &[(DIM, "Unverified lead: "), (CYAN, url)]);
    }
}

/// A claim in the knowledge base, after its lead.
pub(super) fn known(known: &Knowledge) -> (String, &str) {
    let status = known.verdict;
    let (label, text) = match status {
        Status::Answered => ("Yours", &known.evidence),
        _ => (digest::claim_label(status), &known.claim),
    };
    (format!("  {} ", paint(tone(Mark::of(status)), format_args!("{label:<5}"))), text)
}

pub(super) fn set_aside(page: &mut Page, doubt: &SetAside) {
    numbered(page, "  · ", PLAIN, &doubt.doubt, doubt.id);
    page.prose("    ", DIM, &doubt.why);
}

pub(super) fn note(page: &mut Page, run: &Digest, note: &Note) {
    let line = note.line.map(|line| format!(" ({})", run.place(line))).unwrap_or_default();
    page.spans("  · ", &[(PLAIN, &inline::one_line(&note.note)), (DIM, &line)]);
    for receipt in &note.receipts {
        page.unbroken("    ", &[(CYAN, &exhibit::in_brief(receipt))]);
    }
    if note.receipts.is_empty() {
        page.prose("    ", DIM, digest::NO_RECEIPT);
    }
}

pub(super) fn change(page: &mut Page, run: &Digest, change: &Change) {
    let ids: Vec<_> = change.because.iter().map(|id| format!("#{id}")).collect();
    let why = run.causes(change).first().map(|it| format!(": {}", it.doubt)).unwrap_or_default();
    page.prose("  ", DIM, &format!("{} of {}{why}", run.because(change), ids.join(", ")));
    for (sign, tone, lines) in [("-", RED, &change.removed), ("+", GREEN, &change.added)] {
        for line in lines {
            let style = |differs| if differs { tone.bold() } else { PLAIN };
            let line = abridged(line, page.width().saturating_sub(4));
            let spans: Vec<_> = line.iter().map(|it| (style(it.differs), &*it.text)).collect();
            page.spans(&format!("  {} ", paint(tone, sign)), &spans);
        }
    }
}

/// `line` with words dropped from its unchanged ends until it fits, or only a little is left.
fn abridged(line: &Line, room: usize) -> Line {
    let mut line = line.clone();
    let excess = |line: &Line| display_width(&change::text(line)).saturating_sub(room);
    // Room to keep for an end that is to lose `excess` columns, and to gain an ellipsis.
    let kept = |text: &str, excess: usize| {
        let width = display_width(text);
        Some(width.saturating_sub(excess + 2).max(LEAST_CONTEXT))
            .filter(|kept| excess > 0 && kept + 2 < width)
    };

    let over = excess(&line);
    if let Some(tail) = line.last_mut().filter(|tail| !tail.differs)
        && let Some(kept) = kept(&tail.text, over)
    {
        tail.text = format!("{} …", fitting(tail.text.split(' '), kept).join(" "));
    }
    let over = excess(&line);
    if let [head, _, ..] = &mut line[..]
        && let Some(kept) = kept(&head.text, over).filter(|_| !head.differs)
    {
        let mut words = fitting(head.text.rsplit(' '), kept);
        words.reverse();
        head.text = format!("… {}", words.join(" "));
    }
    line
}

fn fitting<'a>(words: impl Iterator<Item = &'a str>, room: usize) -> Vec<&'a str> {
    let mut used = 0;
    let fits = |word: &&str| {
        used += display_width(word) + 1;
        used <= room + 1
    };
    words.take_while(fits).collect()
}

pub(super) fn question(page: &mut Page, question: &Question) {
    const UNDER: &str = "    ";
    numbered(page, &format!("  {} ", sign(Mark::ForYou)), BOLD, &question.question, question.id);
    page.prose(UNDER, PLAIN, &question.why);
    for side in &question.sides {
        let mark = Mark::of(side.said);
        let view = format!("{} said {}: {}", side.member, mark.word(), side.resolution);
        page.prose(&format!("{UNDER}{} ", sign(mark)), PLAIN, &view);
        side.receipts.iter().for_each(|proof| receipt(page, "      ", proof, Detail::Glimpse));
    }
    leads(page, UNDER, &question.leads);
    for choice in digest::choices(question) {
        let lead = format!("{UNDER}{} ", paint(BOLD, format_args!("{})", choice.letter)));
        let advised = if choice.is_recommended { " (recommended)" } else { "" };
        page.spans(&lead, &[(PLAIN, &inline::one_line(choice.text)), (YELLOW, advised)]);
    }
    if let Some(advice) = digest::advice(question) {
        page.prose(&format!("{UNDER}{} ", paint(YELLOW, "Recommended:")), PLAIN, advice);
    }
}

fn numbered(page: &mut Page, lead: &str, style: anstyle::Style, text: &str, id: DoubtId) {
    page.spans(lead, &[(style, &inline::one_line(text)), (DIM, &format!(" #{id}"))]);
}
