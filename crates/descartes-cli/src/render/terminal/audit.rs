//! An audit in a terminal.

use descartes_engine::{AuditResult, AuditStatus, AuditedRun};

use crate::render::audited;
use crate::render::page::{BAD, CAUTION, DIM, GOOD, PLAIN, Page};

/// The worst comes last, next to the summary, where a terminal leaves it in view.
pub(crate) fn page(audit: &AuditResult, lists_all: bool) -> Page {
    let mut page = Page::for_output();
    if let Some(run) = &audit.run {
        of_run(&mut page, run, lists_all);
    }
    let is_shown = |(status, _): &(_, _)| lists_all || *status < AuditStatus::Unsure;
    for (status, title) in audited::STATUSES.into_iter().rev().filter(is_shown) {
        let items = audited::with_status(audit, status).map(|it| match audited::place(it) {
            Some(place) => format!("{place}: `{}`: {}", it.reference, it.why),
            None => format!("`{}`: {}", it.reference, it.why),
        });
        page.list(title, items);
    }
    let is_built = audit.count(AuditStatus::NotBuilt) == 0;
    page.paragraph(if is_built { GOOD } else { BAD }, &audited::counts(audit));
    page.item(PLAIN, "", AuditResult::LIMIT);
    if !lists_all && audit.count(AuditStatus::Unsure) > 0 {
        page.item(DIM, "", "--all lists what is unsure, and what was built.");
    }
    page.warnings(&audit.warnings);
    page
}

fn of_run(page: &mut Page, run: &AuditedRun, lists_all: bool) {
    page.paragraph(if run.objections.is_empty() { GOOD } else { CAUTION }, &audited::approval(run));
    run.objections.iter().for_each(|objection| page.item(DIM, "  - ", objection));
    let (under, meant) = audited::lapses(run);
    if lists_all {
        page.list(audited::CHANGED_AS_MEANT, meant.iter().map(audited::describe));
    } else if !meant.is_empty() {
        page.item(PLAIN, "", &format!("{}: {}", audited::CHANGED_AS_MEANT, meant.len()));
    }
    page.list(audited::CHANGED_UNDER, under.iter().map(audited::describe));
    let checks = run.report.deferred.iter().map(|it| format!("[CHECK] {}", it.claim));
    page.list(audited::CHECKS, checks);
    page.list(audited::RISKS, audited::risks(run));
}
