//! Divides a plan into the parts that a reader accounts for, one by one.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::{joined, lines, without_marker};

/// The most parts of any plan. Neighbours are merged to stay within it.
pub const MOST_PARTS: usize = 40;
/// Choosing which neighbours to merge takes quadratic time, so more than this are first merged evenly.
const MOST_WEIGHED: usize = 10 * MOST_PARTS;

/// A section or a step of a plan, or several neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Its bytes in the plan.
    pub range: Range<usize>,
    /// Its first line of words, without heading or list marks.
    pub title: String,
    /// How many sections or steps it holds.
    pub pieces: usize,
}

/// The plan's sections, or its steps if it has fewer than two sections. Together they are the plan.
/// `<task>` tags outrank both. Each file of a joined plan is divided by itself.
///
/// ```
/// let parts = descartes_plan::parts("# Alerts\n\n1. Count.\n   - Log.\n2. Alert.\n");
/// let titles: Vec<_> = parts.iter().map(|part| part.title.as_str()).collect();
/// assert_eq!(titles, ["Alerts", "Count.", "Alert."]);
/// ```
pub fn parts(plan: &str) -> Vec<Part> {
    let files = joined::split(plan);
    let by_file: Vec<Vec<Piece>> = if (1..=MOST_PARTS).contains(&files.len()) {
        files.iter().map(|file| pieces(file.text, file.boundary.clone())).collect()
    } else {
        vec![pieces(plan, 0..0)]
    };
    let titled = |Piece { range, count, .. }| {
        let title = match files.iter().find(|file| file.boundary.start == range.start) {
            Some(file) if has_front_matter(file.text) => file.name.to_owned(),
            Some(file) => title(&plan[file.boundary.end..range.end]),
            None => title(&plan[range.clone()]),
        };
        Part { title, range, pieces: count }
    };
    merge(&by_file).into_iter().map(titled).collect()
}

#[derive(Clone)]
struct Piece {
    range: Range<usize>,
    count: usize,
    opens_file: bool,
}

/// The pieces of a text that follows `boundary`, which goes with the first of them.
fn pieces(text: &str, boundary: Range<usize>) -> Vec<Piece> {
    let mut starts = tasks(text);
    if starts.is_empty() {
        let outline = Outline::of(text);
        starts = if outline.sections() >= 2 {
            outline.headings.iter().map(|&(_, start)| start).collect()
        } else {
            outline.steps
        };
    }
    match starts.first_mut() {
        Some(first) if !text[..*first].contains(char::is_alphanumeric) => *first = 0,
        _ => starts.insert(0, 0),
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let piece = |(&start, end): (&usize, usize)| {
        let first = if start == 0 { boundary.start } else { boundary.end + start };
        Piece { range: first..boundary.end + end, count: 1, opens_file: start == 0 }
    };
    starts.iter().zip(ends).map(piece).collect()
}

/// Where each `<task>` with a `<name>` starts, and then whatever follows their list.
fn tasks(text: &str) -> Vec<usize> {
    let (mut starts, mut unnamed, mut has_ended) = (Vec::new(), None, false);
    for line in lines(text).filter(|line| !line.is_code) {
        let words = line.text.trim();
        if opens_task(words) {
            (unnamed, has_ended) = (Some(line.offset), false);
        } else if has_ended && words.contains(char::is_alphanumeric) {
            starts.push(line.offset);
            has_ended = false;
        }
        if words.contains("<name>") {
            starts.extend(unnamed.take());
        }
        if words.contains("</task>") {
            unnamed = None;
        }
        has_ended |= words == "</tasks>" && !starts.is_empty();
    }
    starts
}

fn opens_task(text: &str) -> bool {
    text.strip_prefix("<task").is_some_and(|rest| rest.starts_with([' ', '>']))
}

fn has_front_matter(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').starts_with("---")
}

/// Where the outermost headings and list items start.
#[derive(Default)]
struct Outline {
    headings: Vec<(HeadingLevel, usize)>,
    steps: Vec<usize>,
}

impl Outline {
    fn of(plan: &str) -> Self {
        let text = plan.trim_start_matches('\u{feff}');
        let skipped = plan.len() - text.len();
        let mut options = Options::empty();
        // Anywhere else, two rules would hide the sections between them.
        options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, has_front_matter(text));

        let (mut outline, mut open_items) = (Self::default(), 0_usize);
        for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
            let start = skipped + range.start;
            match event {
                Event::Start(Tag::Heading { level, .. }) if open_items == 0 => {
                    outline.headings.push((level, start));
                }
                Event::Start(Tag::Item) => {
                    if open_items == 0 {
                        outline.steps.push(start);
                    }
                    open_items += 1;
                }
                Event::End(TagEnd::Item) => open_items -= 1,
                _ => {}
            }
        }
        outline
    }

    /// A first heading that outranks all the others is the plan's title, and no section.
    fn sections(&self) -> usize {
        match self.headings.split_first() {
            Some(((top, _), rest)) if rest.iter().all(|(level, _)| level > top) => rest.len(),
            _ => self.headings.len(),
        }
    }
}

/// Merges the smallest neighbours within a file first, so that no part grows while a smaller one
/// stands.
fn merge(by_file: &[Vec<Piece>]) -> Vec<Piece> {
    let join = |run: &[Piece]| Piece {
        range: run[0].range.start..run[run.len() - 1].range.end,
        count: run.iter().map(|piece| piece.count).sum(),
        opens_file: run[0].opens_file,
    };
    let run = by_file.iter().map(Vec::len).sum::<usize>().div_ceil(MOST_WEIGHED);
    let mut pieces: Vec<Piece> = by_file.iter().flat_map(|it| it.chunks(run)).map(join).collect();
    while pieces.len() > MOST_PARTS {
        let cost = |&at: &usize| {
            let next = &pieces[at + 1];
            (next.opens_file, next.range.end - pieces[at].range.start)
        };
        let at = (0..pieces.len() - 1).min_by_key(cost).unwrap_or_default();
        pieces[at] = join(&pieces[at..=at + 1]);
        pieces.remove(at + 1);
    }
    pieces
}

fn title(part: &str) -> String {
    if opens_task(part.trim_start())
        && let Some((_, rest)) = part.split_once("<name>")
    {
        let name = rest.trim_start().lines().next().unwrap_or_default();
        return name.split("</name>").next().unwrap_or_default().trim().to_owned();
    }
    let mut lines = part.split(['\n', '\r']);
    let line = lines.find(|line| line.contains(char::is_alphanumeric)).unwrap_or_default();
    without_marker(line).trim_start_matches('\u{feff}').replace("**", "").trim().to_owned()
}
