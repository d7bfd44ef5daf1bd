//! The check's findings, shown on the plan's own lines as a compiler would.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use descartes_core::evidence::{Presence, Reference, ReferenceKind, RelatedFile};
use descartes_engine::CheckResult;
use descartes_plan::files;

use crate::output::inert;
use crate::render::page::{BAD, DIM, GOOD, PLAIN, Page, counted};

/// The gutter and the label that stand before a note.
const NOTE_MARGIN: usize = "12345 = note: ".len();
/// A longer line is only pointed to: laying it out for each of its names takes quadratic time.
const LONGEST_SHOWN_BYTES: usize = 4000;

/// The worst comes last, next to the summary, where a terminal leaves it in view.
pub(super) fn page(checked: &CheckResult, name: &str, lists_all: bool) -> Page {
    let with = |status| checked.findings.iter().filter(move |found| found.status == status);
    let mut page = Page::for_output();
    if lists_all {
        page.section("Found", with(Presence::Found), list_item);
        page.section("Planned", with(Presence::Planned), list_item);
    }

    related(&mut page, checked);

    let (files, lines) = (files::split(&checked.plan), checked.plan.lines().collect::<Vec<_>>());
    for finding in with(Presence::Unsure).chain(with(Presence::Missing)) {
        let file = files.iter().find(|file| Some(file.name) == finding.file.as_deref());
        let (name, above) = file.map_or((name, 0), |file| (file.name, file.line));
        let line = (above + finding.line).checked_sub(1).and_then(|index| lines.get(index));
        page.block(&diagnostic(finding, &one_line(name), line.copied(), page.width()));
    }
    summary(&mut page, checked);
    // With no list to carry the note, silence would pass for a clean result.
    if checked.related.is_empty() && !checked.related_gaps.is_empty() {
        let gaps = checked.related_gaps.join("; ");
        page.item(DIM, "", &format!("No related file was found, but {gaps}."));
    }
    page
}

fn list_item(page: &mut Page, Reference { reference, file, line, why, .. }: &Reference) {
    match file {
        Some(file) => page.item(DIM, "  - ", &format!("{file}:{line}: `{reference}`: {why}")),
        None => page.item(DIM, &format!("  line {line:<4} "), &format!("`{reference}`: {why}")),
    }
}

fn related(page: &mut Page, checked: &CheckResult) {
    if checked.related.is_empty() {
        return;
    }
    page.heading("Related files that the plan does not mention");
    for RelatedFile { path, why, lines, .. } in &checked.related {
        let line = lines.first().map(|line| format!(":{line}")).unwrap_or_default();
        page.item(DIM, "  - ", &format!("{path}{line}: {why}"));
    }
    if checked.related_left_out > 0 {
        page.item(DIM, "  - ", &format!("and {} more", checked.related_left_out));
    }
    page.item(DIM, "  ", &checked.related_note);
}

fn diagnostic(finding: &Reference, name: &str, line: Option<&str>, width: usize) -> String {
    let (reference, noun) = (one_line(&finding.reference), noun(finding.kind));
    let title = match finding.status {
        Presence::Missing => Level::ERROR.primary_title(format!("missing {noun} `{reference}`")),
        _ => Level::WARNING.primary_title(format!("unsure of {noun} `{reference}`")),
    };
    let place: Element<'_> = match line.filter(|line| line.len() <= LONGEST_SHOWN_BYTES) {
        Some(line) => {
            let line = inert::text(line);
            let mark = AnnotationKind::Primary.span(span(&line, &reference));
            Snippet::source(line).line_start(finding.line).path(name).annotation(mark).into()
        }
        None => Origin::path(name).line(finding.line).into(),
    };
    let note = |level: Level<'static>, text: &str| {
        let mut note = Page::new(width - NOTE_MARGIN);
        note.paragraph(PLAIN, text);
        level.message(String::from(note).trim_end().to_owned())
    };
    let help = finding.suggestion.iter();
    let help = help.map(|real| note(Level::HELP, &format!("did you mean `{real}`?")));
    let group = title.element(place).element(note(Level::NOTE, &finding.why)).elements(help);
    Renderer::styled().term_width(width).render(&[group])
}

/// Where `reference` stands as a name of its own, else anywhere, else the whole line.
fn span(line: &str, reference: &str) -> Range<usize> {
    let is_name = |character: char| character.is_alphanumeric() || "_/-".contains(character);
    let mut spans = line.match_indices(reference).map(|(at, _)| at..at + reference.len());
    let stands_alone = |span: &Range<usize>| {
        !line[..span.start].ends_with(is_name) && !line[span.end..].starts_with(is_name)
    };
    let is_code = |span: &Range<usize>| line[..span.start].ends_with('`') && stands_alone(span);
    (spans.clone().find(is_code))
        .or_else(|| spans.clone().find(stands_alone))
        .or_else(|| spans.next())
        .unwrap_or(line.len() - line.trim_start().len()..line.len())
}

fn one_line(text: &str) -> String {
    inert::text(text).replace('\n', " ")
}

fn noun(kind: ReferenceKind) -> &'static str {
    match kind {
        ReferenceKind::Path => "path",
        ReferenceKind::Function => "function",
        ReferenceKind::Type => "type",
        ReferenceKind::Constant => "constant",
        ReferenceKind::ConfigKey => "config key",
        ReferenceKind::EnvVar => "environment variable",
        ReferenceKind::Flag => "flag",
        ReferenceKind::Script => "script",
        ReferenceKind::Dependency => "dependency",
        _ => "name",
    }
}

fn summary(page: &mut Page, checked: &CheckResult) {
    let [missing, unsure, planned, found] =
        [Presence::Missing, Presence::Unsure, Presence::Planned, Presence::Found]
            .map(|status| checked.count(status));
    if checked.findings.is_empty() {
        page.heading("The plan names nothing that can be checked.");
    } else {
        let names = counted(checked.findings.len(), "reference");
        let counts =
            format!("{missing} missing, {unsure} unsure, {planned} planned, {found} found");
        page.paragraph(if missing == 0 { GOOD } else { BAD }, &format!("{names}: {counts}"));
    }
    if checked.plan_files.len() > 1 {
        let names: Vec<_> = files::split(&checked.plan).iter().map(|file| file.name).collect();
        page.item(PLAIN, "The plan: ", &names.join(", "));
    }
    page.item(PLAIN, "Searched: ", &checked.searched.join("; "));
    page.item(PLAIN, "Not searched: ", "ignored, secret and binary files, and other plans");
    page.warnings(&checked.warnings);
}
