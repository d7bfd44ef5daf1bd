//! The text format. A terminal leaves its reader at the end, so the verdict and questions go there.

pub(crate) mod audit;
mod checklist;
pub(super) mod frame;
mod parts;

use descartes_core::{DoubtId, SetAside, Stop, Verdict};
use serde_json::Value;

use super::digest::{self, Digest};
use super::mark::Mark;
use crate::render::page::{BOLD, CAUTION, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW, paint, tone};

/// A whole run.
pub(super) fn report(run: &Digest, width: usize) -> String {
    let (report, mut page) = (run.report, Page::new(width));
    masthead(&mut page, run);

    // With no model the open doubts are stock questions, which need showing only once.
    let is_stock = |id| run.has_no_model() && run.question(id).is_some();
    let tree = report.doubt_tree.iter().filter(|node| !is_stock(node.entry.id));
    if tree.clone().next().is_some() {
        legend(&mut page, run);
        for node in tree {
            parts::branch(&mut page, run, node);
            page.gap();
        }
    }
    page.section("Knowledge base", &report.knowledge_base, |page, known| {
        let (lead, text) = parts::known(known);
        page.prose(&lead, PLAIN, text);
    });
    for shelf in run.shelves() {
        page.section(shelf.title, shelf.doubts, parts::set_aside);
    }
    page.section("Notes", &report.notes, |page, note| parts::note(page, run, note));
    for list in run.checklists() {
        checklist::write(&mut page, run, &list);
    }
    ending(&mut page, run);
    spaced(&mut page, "Changes to the plan", &run.changes, |page, it| parts::change(page, run, it));
    spaced(&mut page, "Questions for you", &report.questions, parts::question);
    conclusion(&mut page, run);
    page.into()
}

/// The tasks that an agent at a shell must answer: a result's `next`.
pub(super) fn tasks(run: &Digest, next: &Value, width: usize) -> String {
    let mut page = Page::new(width);
    masthead(&mut page, run);
    page.prose("  ", PLAIN, &run.report.note);
    warnings(&mut page, run);
    page.heading("Tasks");
    page.prose("  ", PLAIN, next["instruction"].as_str().unwrap_or_default());
    page.verbatim(&format!("{:#}", next["tasks"]));
    page.into()
}

/// One doubt, with its receipts in full.
pub(super) fn doubt(run: &Digest, id: DoubtId, width: usize) -> String {
    let (report, mut page) = (run.report, Page::new(width));
    if let Some(entry) = run.entry(id) {
        let mark = Mark::of(entry.status);
        page.banner(tone(mark), &format!("{} Doubt {id}: {}", mark.sign(), mark.word()));
        page.prose("  ", BOLD, &entry.doubt);
        parts::place(&mut page, "  ", run, entry);
        let label = format!("  {}: ", paint(tone(mark), digest::claim_label(entry.status)));
        page.prose(&label, PLAIN, &entry.claim);
        parts::finding(&mut page, "  ", entry, parts::Detail::Full);
        parts::breaks(&mut page, "  ", entry);
        let follow_ups = report.doubt_log.iter().filter(|child| child.parent == Some(id));
        page.section("Follow-ups", follow_ups, |page, child| {
            let lead = format!("  {} ", parts::sign(Mark::of(child.status)));
            page.prose(&lead, PLAIN, &format!("{} #{}", child.doubt, child.id));
        });
    }
    let is_it = |doubt: &&SetAside| doubt.id == id;
    for shelf in run.shelves() {
        page.section(shelf.title, shelf.doubts.iter().filter(is_it), parts::set_aside);
    }
    page.section("Pruned", report.pruned.iter().filter(is_it), parts::set_aside);
    let changes = run.changes.iter().filter(|change| change.because.contains(&id));
    spaced(&mut page, "Changes to the plan", changes, |page, it| parts::change(page, run, it));
    page.section("Question for you", run.question(id), parts::question);
    page.into()
}

pub(super) fn verdict(verdict: &Verdict, width: usize) -> String {
    let mut page = Page::new(width);
    let tone = if verdict.proceed { GREEN } else { YELLOW };
    page.prose("", tone.bold(), &digest::headline(verdict).to_uppercase());
    for reason in &verdict.blocking_questions {
        page.prose("  - ", PLAIN, reason);
    }
    if let Some(note) = &verdict.note {
        page.prose("  ", CAUTION, note);
    }
    page.into()
}

fn masthead(page: &mut Page, run: &Digest) {
    page.prose(&format!("{} ", paint(BOLD, "Descartes")), DIM, &format!("· {}", run.colophon()));
    if let Some(title) = run.title() {
        page.prose(&format!("  {}", run.title_label()), PLAIN, title);
    }
    if run.is_recording() {
        page.prose("  ", DIM, digest::RECORDING);
    }
}

/// The tree's heading, which counts the doubts and so explains their signs.
fn legend(page: &mut Page, run: &Digest) {
    let counted = |(mark, count): (Mark, usize)| {
        [(tone(mark), format!("  {}", mark.sign())), (DIM, format!(" {count} {}", mark.word()))]
    };
    let counts: Vec<_> = run.tally().into_iter().flat_map(counted).collect();
    let spans: Vec<_> = counts.iter().map(|(style, text)| (*style, text.as_str())).collect();
    page.gap();
    page.spans(&paint(BOLD, "Doubts"), &spans);
}

fn ending(page: &mut Page, run: &Digest) {
    let tone = match run.report.stop {
        Some(Stop::Converged) => CYAN,
        Some(Stop::Failed) => RED,
        _ => YELLOW,
    };
    page.banner(tone, &run.ending().to_uppercase());
    page.prose("  ", PLAIN, &run.summary());
    if !run.is_recording() && !run.report.pruned.is_empty() {
        let ids: Vec<_> = run.report.pruned.iter().map(|doubt| format!("#{}", doubt.id)).collect();
        let why = "`--doubt ID` on the report says why";
        page.prose("  ", DIM, &format!("Pruned: {} ({why})", ids.join(", ")));
    }
    warnings(page, run);
}

fn warnings(page: &mut Page, run: &Digest) {
    for warning in &run.report.warnings {
        page.prose(&format!("  {} ", paint(YELLOW, "Warning:")), PLAIN, warning);
    }
}

fn conclusion(page: &mut Page, run: &Digest) {
    page.banner(if run.verdict.proceed { GREEN } else { YELLOW }, &run.headline().to_uppercase());
    if let Some(shortfall) = run.shortfall() {
        page.prose("  ", CAUTION, &shortfall);
    }
    if run.has_no_model() {
        page.prose("  ", PLAIN, digest::NO_MODEL);
        commands(
            page,
            digest::WAYS_TO_A_MODEL.map(|(place, what)| (place, what.to_owned())).into(),
        );
        return;
    }
    for obstacle in run.obstacles() {
        page.prose("  ", PLAIN, &obstacle);
    }
    if run.is_recording() {
        // The notice at the top has scrolled away by now.
        page.prose("  ", DIM, "That was a recording, so it ends here.");
    }
    let mut steps = run.next_steps();
    let report = run.run_id().map_or("--demo".into(), |id| format!("report {id}"));
    steps.push(("As a page", format!("descartes {report} --format html > report.html")));
    commands(page, steps);
}

fn commands(page: &mut Page, commands: Vec<(&str, String)>) {
    page.gap();
    let column = commands.iter().map(|(purpose, _)| purpose.len()).max().unwrap_or_default();
    for (purpose, command) in commands {
        // Not wrapped, so that it can be copied.
        page.own_line(&format!("  {}  {command}", paint(DIM, format_args!("{purpose:column$}"))));
    }
}

/// A section with an empty line after each item.
fn spaced<T>(
    page: &mut Page,
    title: &str,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Page, T),
) {
    page.section(title, items, |page, item| {
        write(page, item);
        page.gap();
    });
}
