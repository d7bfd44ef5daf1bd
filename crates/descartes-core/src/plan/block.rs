//! The marked block at a plan's end, which code writes and no model doubts.

use descartes_plan::{files, lines};

use crate::text;

const BEGIN: &str = "<!-- descartes:begin -->";
const END: &str = "<!-- descartes:end -->";
const MARK_CHARS: usize = 600;
const LABELS: [&str; 3] = ["OPEN", "CHECK", "DECIDED"];

/// One line of the block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark<'a> {
    Open(&'a str),
    Check(&'a str),
    Decided { question: &'a str, answer: &'a str },
}

impl Mark<'_> {
    pub(crate) fn render(self) -> String {
        // On one line and with no comment marks, outside text can neither end the block nor hide it.
        let inert =
            |text: &str| text::one_line(text).replace("<!--", "<! --").replace("-->", "-- >");
        let short = |text: &str| inert(&text::clip(text, MARK_CHARS));
        match self {
            Self::Open(question) => format!("- [OPEN: {}]", short(question)),
            Self::Check(claim) => format!("- [CHECK: {}]", short(claim)),
            Self::Decided { question, answer } => {
                format!("- [DECIDED: {} → {}]", short(question), inert(answer))
            }
        }
    }

    /// What is left of a question or a claim once it has been a line of the block.
    pub(crate) fn gist(text: &str) -> String {
        text::normalise(Mark::Open(text).render().trim_end_matches(']'))
    }
}

/// The `OPEN` and `CHECK` lines that an earlier run left in `plan`.
pub(crate) fn marks(plan: &str) -> Vec<Mark<'_>> {
    let read = |line| {
        let (label, text) = str::strip_prefix(line, "- [")?.split_once(':')?;
        let text =
            Some(text.strip_suffix(']').unwrap_or(text).trim()).filter(|it| !it.is_empty())?;
        match label {
            "OPEN" => Some(Mark::Open(text)),
            "CHECK" => Some(Mark::Check(text)),
            _ => None,
        }
    };
    split(plan).1.into_iter().filter_map(read).collect()
}

/// A plan without the marked block that an earlier run appended, which is how a run reads it.
/// What someone else wrote inside or after the block is kept.
pub fn without_marked_block(plan: &str) -> String {
    split(plan).0
}

/// The plan without its block, and the block's lines. Each of its files may have had one.
fn split(plan: &str) -> (String, Vec<&str>) {
    let files = files::split(plan);
    if files.is_empty() {
        return split_file(plan);
    }
    let (mut kept, mut marks) = (String::with_capacity(plan.len()), Vec::new());
    for file in files {
        let (text, own) = split_file(file.text);
        kept.extend([&plan[file.boundary], &text]);
        marks.extend(own);
    }
    (kept, marks)
}

fn split_file(plan: &str) -> (String, Vec<&str>) {
    let is_mark = |line: &str| {
        let label = line.strip_prefix("- [").and_then(|rest| rest.split_once(':'));
        label.is_some_and(|(label, _)| LABELS.contains(&label))
    };
    let mut kept = String::with_capacity(plan.len());
    let (mut is_inside, mut marks) = (false, Vec::new());
    // The markers count inside a fence too if they end the plan, since a plan may leave one open.
    let last_block = plan.trim_end().ends_with(END).then(|| plan.rfind(BEGIN)).flatten();
    for (line, raw) in lines(plan).zip(plan.split_inclusive('\n')) {
        let text = line.text.trim();
        if text == BEGIN && (!line.is_code || last_block == Some(line.offset)) {
            is_inside = true;
            if let Some(gap) = ["\n\r\n", "\n\n"].iter().find(|gap| kept.ends_with(*gap)) {
                kept.truncate(kept.len() - (gap.len() - 1));
            }
        } else if is_inside && text == END {
            is_inside = false;
        } else if is_inside && is_mark(text) {
            marks.push(text);
        } else {
            kept.push_str(raw);
        }
    }
    (kept, marks)
}

/// The plan followed by its block; with no marks, the plan alone.
pub(super) fn append(plan: &str, marks: &[Mark<'_>], newline: &str) -> String {
    if marks.is_empty() {
        return plan.to_owned();
    }
    let mut block = vec![String::new(), BEGIN.to_owned()];
    block.extend(marks.iter().map(|mark| mark.render()));
    block.extend([END.to_owned(), String::new()]);
    let last_line_end = if plan.ends_with('\n') { "" } else { newline };
    format!("{plan}{last_line_end}{}", block.join(newline))
}

pub(super) fn has_marker(text: &str) -> bool {
    text.contains(BEGIN) || text.contains(END)
}
