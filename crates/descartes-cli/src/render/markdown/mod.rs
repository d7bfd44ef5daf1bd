//! Markdown for a pull request: the verdict, the answers and the coverage are in view, and the rest
//! is folded.

pub(crate) mod audit;
mod blocks;
mod escape;
mod opening;

use descartes_core::{DoubtNode, Note, Question, Receipt, SetAside};

use self::blocks::{Blocks, folded, folded_list, item, list};
use self::escape::{block, code, link, prose};
use self::opening::Opening;
use super::change::{self, Change};
use super::coverage::Row;
use super::digest::{self, Digest};
use super::exhibit::Exhibit;
use super::mark::Mark;

pub(super) fn report(run: &Digest) -> String {
    let report = run.report;
    let mut blocks = opening(run).into_blocks();
    folded_list(&mut blocks, "Warnings", report.warnings.iter().map(|it| prose(it)));
    let mut fold = |title: &str, count: usize, body: Blocks| {
        folded(&mut blocks, &format!("{title}: {count}"), body)
    };
    let (questions, changes) = (&report.questions, &run.changes);
    fold("Questions for you", questions.len(), questions.iter().flat_map(question).collect());
    fold(
        "Changes to the plan",
        changes.len(),
        changes.iter().flat_map(|it| edit(run, it)).collect(),
    );
    for shelf in run.shelves() {
        fold(shelf.title, shelf.doubts.len(), shelf.doubts.iter().map(set_aside).collect());
    }

    let tally = run.tally().into_iter().map(|(mark, count)| format!("{count} {}", mark.word()));
    let summary = format!("Doubts and receipts: {}", tally.collect::<Vec<_>>().join(", "));
    folded(&mut blocks, &summary, report.doubt_tree.iter().map(|it| branch(run, it)).collect());
    let notes = report.notes.iter().map(|it| note(run, it)).collect();
    folded(&mut blocks, &format!("Notes: {}", report.notes.len()), notes);
    for list in run.checklists() {
        let summary = format!("{}: {}", list.title, list.share);
        folded(&mut blocks, &summary, list.rows.iter().map(|it| row(run, it)).collect());
    }
    let pruned = report.pruned.iter().map(set_aside).collect();
    folded(&mut blocks, &format!("Pruned: {}", report.pruned.len()), pruned);

    let ways = digest::WAYS_TO_A_MODEL.map(|(place, what)| format!("- {place}: {}", code(what)));
    let mut steps = Vec::new();
    if run.has_no_model() {
        steps.extend([digest::NO_MODEL.into(), ways.join("\n")]);
    }
    steps.extend(run.next_steps().iter().map(|(why, command)| format!("{why}: {}", code(command))));
    let colophon = prose(&run.colophon());
    steps.push(format!("<sub>{} Descartes · {colophon}</sub>", digest::RECEIPT_LIMIT));
    folded(&mut blocks, "This run, and what to do next", steps);
    blocks.join("\n\n") + "\n"
}

fn opening(run: &Digest) -> Opening {
    let mut opening = Opening::default();
    opening.line(format!("## Descartes: {}", run.headline().to_lowercase()));
    run.title()
        .into_iter()
        .for_each(|title| opening.line(format!("{}{}", run.title_label(), prose(title))));
    opening.list("In the way", run.obstacles().iter().map(|obstacle| prose(obstacle)).collect());
    opening.answers(run.report);
    opening.coverage(run.report);
    opening.line(prose(&run.summary()));
    if run.is_recording() {
        opening.line(format!("> {}", digest::RECORDING));
    }
    opening
}

fn question(question: &Question) -> Blocks {
    let (sign, id) = (Mark::ForYou.sign(), question.id);
    let title = format!("#### {sign} {} (doubt {id})", prose(&question.question));
    let mut blocks = vec![title, prose(&question.why)];
    let choices = digest::choices(question).into_iter().map(|choice| {
        let advised = if choice.is_recommended { " *(recommended)*" } else { "" };
        format!("**{}.** {}{advised}", choice.letter, prose(choice.text))
    });
    blocks.extend(list(choices));
    blocks.extend(digest::advice(question).map(|it| format!("**Recommended:** {}", prose(it))));
    if !question.sides.is_empty() {
        blocks.push("**The panel split.** These are opinions, not findings.".into());
    }
    for side in &question.sides {
        let (member, said) = (code(&side.member), Mark::of(side.said).word());
        let view = format!("{member} said **{said}**: {}", prose(&side.resolution));
        blocks.push(item([view].into_iter().chain(side.receipts.iter().flat_map(receipt))));
    }
    blocks.extend(question.leads.iter().map(|url| lead(url)));
    blocks
}

fn edit(run: &Digest, change: &Change) -> Blocks {
    let causes = run.causes(change).into_iter();
    let causes: Vec<_> =
        causes.map(|it| format!("doubt {}: {}", it.id, prose(&it.doubt))).collect();
    let place = prose(&run.because(change));
    let removed = change.removed.iter().map(|line| format!("-{}\n", change::text(line)));
    let added = change.added.iter().map(|line| format!("+{}\n", change::text(line)));
    let diff: String = removed.chain(added).collect();
    vec![format!("{place} of {}", causes.join(" And of ")), block("diff", &diff)]
}

fn branch(run: &Digest, node: &DoubtNode) -> String {
    let (entry, mark) = (&node.entry, Mark::of(node.entry.status));
    let (label, claim) = (digest::claim_label(entry.status), prose(&entry.claim));
    let breaks = entry.breaks.as_ref().map(|it| format!("*{}:* {}", digest::BREAKS, prose(it)));
    let mut blocks = vec![
        format!("{} **Doubt {}, {}.** {}", mark.sign(), entry.id, mark.word(), prose(&entry.doubt)),
        run.place_in_file(entry.line).map(|it| format!("In {}", code(&it))).unwrap_or_default(),
        format!("*{label}:* {claim}"),
        prose(&entry.resolution),
        breaks.unwrap_or_default(),
    ];
    blocks.extend(entry.receipts.iter().flat_map(receipt));
    blocks.extend(entry.leads.iter().map(|url| lead(url)));
    item(blocks.into_iter().chain(node.children.iter().map(|child| branch(run, child))))
}

fn note(run: &Digest, note: &Note) -> String {
    let line = note.line.map(|line| format!(" ({})", prose(&run.place(line)))).unwrap_or_default();
    let mut blocks = vec![format!("{}{line}", prose(&note.note))];
    blocks.extend(note.receipts.iter().flat_map(receipt));
    if note.receipts.is_empty() {
        blocks.push(format!("*{}*", digest::NO_RECEIPT));
    }
    item(blocks.into_iter())
}

fn row(run: &Digest, row: &Row) -> String {
    let name = match row.line {
        Some(line) => format!("{} ({})", prose(row.name), prose(&run.place(line))),
        None => code(row.name),
    };
    let mut blocks = vec![format!("{} {name}: **{}**", row.sign(), row.word())];
    blocks.extend(row.account.doubts.iter().map(|&id| match run.entry(id) {
        Some(entry) => {
            let mark = Mark::of(entry.status);
            format!("{} Doubt {id}, {}: {}", mark.sign(), mark.word(), prose(&entry.doubt))
        }
        None => format!("Doubt {id}"),
    }));
    blocks.extend(row.account.why.as_deref().map(prose));
    blocks.extend(row.account.receipts.iter().flat_map(receipt));
    item(blocks.into_iter())
}

fn receipt(receipt: &Receipt) -> Blocks {
    let Exhibit { location, link: url, remark, lines } = Exhibit::of(receipt);
    let location = match (url, receipt) {
        (Some(url), _) => link(url),
        (None, Receipt::Search(_)) => prose(&location),
        (None, _) => code(&location),
    };
    let remark = remark.map(|remark| format!(" ({})", prose(&remark))).unwrap_or_default();
    let column = lines.iter().map(|line| line.place.len()).max().unwrap_or_default();
    let gap = if column == 0 { "" } else { "  " };
    let quoted: String =
        lines.iter().map(|line| format!("{:>column$}{gap}{}\n", line.place, line.text)).collect();
    let mut blocks = vec![format!("Receipt: {location}{remark}")];
    blocks.extend((!lines.is_empty()).then(|| block("text", &quoted)));
    blocks
}

fn lead(url: &str) -> String {
    format!("Unverified lead: {}", link(url))
}

fn set_aside(doubt: &SetAside) -> String {
    format!("- **Doubt {}.** {} — {}", doubt.id, prose(&doubt.doubt), prose(&doubt.why))
}
