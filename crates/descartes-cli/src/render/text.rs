//! The plain text format.

use descartes_core::{
    AppliedEdit, DoubtId, DoubtNode, LogEntry, Question, Receipt, Report, SetAside, Status, Verdict,
};
use descartes_engine::{Outcome, State};

use super::page::Page;

const UNEXAMINED: &str = "Not examined";
const DEFERRED: &str = "To check once it is built";

/// A run: its tasks if it has any, and else its findings, with the verdict last.
pub(super) fn outcome(outcome: &Outcome) -> String {
    let (run, report) = (outcome.run_id(), outcome.report());
    let mut page = Page::default();
    page.heading(&format!("Run {run} ({})", report.engine));
    page.prose("  ", &report.note);
    for warning in &report.warnings {
        page.prose("  warning: ", warning);
    }

    if outcome.state() == State::NeedsReplies {
        let result = outcome.to_json();
        if let Some(instruction) = result["next"]["instruction"].as_str() {
            page.heading("Tasks");
            page.prose("  ", instruction);
            page.verbatim("  ", &format!("{:#}", result["next"]["tasks"]));
            return page.into();
        }
    }

    section(&mut page, "Doubts", &report.doubt_tree, tree);
    section(&mut page, UNEXAMINED, &report.unexamined, set_aside);
    section(&mut page, DEFERRED, &report.deferred, set_aside);
    if !report.pruned.is_empty() {
        let ids = listed(report.pruned.iter().map(|doubt| doubt.id));
        page.heading(&format!("Pruned: {ids} (`--doubt ID` on the report says why)"));
    }
    section(&mut page, "Edits to the plan", &report.edits, edit);
    section(&mut page, "Questions for you", &report.questions, question);

    let verdict = outcome.verdict();
    page.heading(headline(&verdict));
    let is_asked = |reason: &&String| report.questions.iter().any(|q| reason.contains(&q.question));
    if !report.questions.is_empty() {
        let (open, asked) = (report.open_doubts, report.questions.len());
        page.prose("  - ", &format!("Open doubts: {open}. Questions above: {asked}."));
    }
    for reason in verdict.blocking_questions.iter().filter(|reason| !is_asked(reason)) {
        page.prose("  - ", reason);
    }
    page.heading(&match outcome.state() {
        State::Finished => format!("The revised plan: descartes report {run} --plan"),
        State::NeedsReplies | State::Working => format!("To go on: descartes step {run}"),
    });
    page.into()
}

/// One doubt, with its receipts in full.
pub(super) fn doubt(report: &Report, id: DoubtId) -> String {
    let mut page = Page::default();
    if let Some(entry) = report.doubt_log.iter().find(|entry| entry.id == id) {
        page.heading(&format!("Doubt {id}: {}", entry.status));
        page.prose("  doubt:  ", &entry.doubt);
        page.prose("  claim:  ", &entry.claim);
        page.prose("  answer: ", &entry.resolution);
        section(&mut page, "Receipts", &entry.receipts, receipt);
        let follow_ups = report.doubt_log.iter().filter(|child| child.parent == Some(id));
        section(&mut page, "Follow-ups", follow_ups, finding);
    }
    let lists = [
        (UNEXAMINED, &report.unexamined),
        (DEFERRED, &report.deferred),
        ("Pruned", &report.pruned),
    ];
    for (title, doubts) in lists {
        section(&mut page, title, doubts.iter().filter(|doubt| doubt.id == id), set_aside);
    }
    let edits = report.edits.iter().filter(|edit| edit.because.contains(&id));
    section(&mut page, "Edits to the plan", edits, edit);
    let asked = report.questions.iter().filter(|question| question.id == id);
    section(&mut page, "Question for you", asked, question);
    page.into()
}

pub(super) fn verdict(verdict: &Verdict) -> String {
    let mut page = Page::default();
    page.heading(headline(verdict));
    for reason in &verdict.blocking_questions {
        page.prose("  - ", reason);
    }
    page.into()
}

fn headline(verdict: &Verdict) -> &'static str {
    if verdict.proceed { "PROCEED" } else { "DO NOT PROCEED" }
}

fn listed(ids: impl Iterator<Item = DoubtId>) -> String {
    ids.map(|id| id.to_string()).collect::<Vec<_>>().join(", ")
}

/// A heading and its items, or nothing if there are none.
fn section<T>(
    page: &mut Page,
    title: &str,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Page, T),
) {
    for (index, item) in items.into_iter().enumerate() {
        if index == 0 {
            page.heading(title);
        }
        write(page, item);
    }
}

fn numbered(id: DoubtId, depth: u32) -> (String, String) {
    let lead = format!("{}{:>4}. ", "   ".repeat(depth as usize), id.0);
    let under = " ".repeat(lead.len());
    (lead, under)
}

fn tree(page: &mut Page, node: &DoubtNode) {
    finding(page, &node.entry);
    node.children.iter().for_each(|child| tree(page, child));
}

fn finding(page: &mut Page, entry: &LogEntry) {
    let (lead, under) = numbered(entry.id, entry.depth);
    page.prose(&lead, &format!("{}: {}", entry.status, entry.claim));
    // An open doubt's reason is given with its question.
    if !entry.resolution.is_empty() && entry.status != Status::NeedsHuman {
        page.prose(&under, &entry.resolution);
    }
    for receipt in &entry.receipts {
        page.prose(&format!("{under}receipt: "), &receipt.location());
    }
}

fn receipt(page: &mut Page, receipt: &Receipt) {
    page.prose("  ", &receipt.location());
    match receipt {
        Receipt::Quote(quote) => page.verbatim("    | ", &quote.quote),
        Receipt::Search(search) => {
            page.prose("    scope: ", &search.scope);
            for hit in &search.hits {
                page.verbatim("    | ", &format!("{}:{}: {}", hit.source, hit.line, hit.text));
            }
        }
        _ => {}
    }
}

fn set_aside(page: &mut Page, doubt: &SetAside) {
    let (lead, under) = numbered(doubt.id, 0);
    page.prose(&lead, &doubt.doubt);
    page.prose(&under, &doubt.why);
}

fn edit(page: &mut Page, edit: &AppliedEdit) {
    page.prose("  ", &format!("Because of doubt {}:", listed(edit.because.iter().copied())));
    page.verbatim("    - ", &edit.find);
    page.verbatim("    + ", &edit.replace);
}

fn question(page: &mut Page, question: &Question) {
    let (lead, under) = numbered(question.id, 0);
    page.prose(&lead, &question.question);
    page.prose(&under, &question.why);
    for (letter, option) in ('A'..='Z').zip(&question.options) {
        page.prose(&format!("{under}{letter}) "), option);
    }
    if let Some(advice) = &question.recommend {
        page.prose(&format!("{under}recommended: "), advice);
    }
    for side in &question.sides {
        page.prose(&under, &format!("{} said {}: {}", side.member, side.said, side.resolution));
    }
    for url in &question.leads {
        page.prose(&format!("{under}unverified lead: "), url);
    }
}
