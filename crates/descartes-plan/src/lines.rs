//! Just enough Markdown to tell a plan's steps from its code.

use crate::joined;

/// One line of a plan, without its ending.
pub struct Line<'a> {
    /// Its text.
    pub text: &'a str,
    /// Where it starts in the plan.
    pub offset: usize,
    /// Inside a code fence, or the fence itself.
    pub is_code: bool,
    /// The line that starts a file of a [joined](crate::files) plan.
    pub is_boundary: bool,
}

/// The plan's lines, in order.
pub fn lines(plan: &str) -> impl Iterator<Item = Line<'_>> {
    let mut open_fence: Option<&str> = None;
    let mut next_offset = 0;
    let is_joined = joined::is_joined(plan);
    plan.split_inclusive('\n').map(move |raw| {
        let offset = next_offset;
        next_offset += raw.len();
        let text = raw.trim_end_matches(['\r', '\n']);
        let is_boundary = is_joined && joined::boundary(text).is_some();
        // A fence that one file leaves open must not swallow the next.
        open_fence.take_if(|_| is_boundary);
        let was_open = open_fence.is_some();
        match (open_fence, fence(text)) {
            (None, Some(opening)) => open_fence = Some(opening),
            (Some(opening), Some(closing))
                if closing.starts_with(opening) && closing == text.trim() =>
            {
                open_fence = None;
            }
            _ => {}
        }
        Line { text, offset, is_code: was_open || open_fence.is_some(), is_boundary }
    })
}

/// The run of three or more backticks or tildes that starts the line.
pub(crate) fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    let run = &line[..line.len() - rest.len()];
    (run.len() >= 3 && !rest.contains('`')).then_some(run)
}

/// The text after a heading's hashes or a list item's bullet or number, if the line is one.
fn after_marker(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['\u{feff}', ' ', '\t']);
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if line.starts_with('#') {
        line.trim_start_matches('#')
    } else if after_digits.len() == line.len() {
        line.strip_prefix(['-', '*', '+', '•'])?
    } else if let Some(rest) = after_digits.strip_prefix(['、', '．', '）']) {
        return Some(rest.trim_start());
    } else {
        after_digits.strip_prefix(['.', ')'])?
    };
    rest.starts_with(char::is_whitespace).then(|| rest.trim_start())
}

/// The line without its heading or list marker and its check box.
pub fn without_marker(line: &str) -> &str {
    let rest = after_marker(line).unwrap_or(line);
    ["[ ] ", "[x] ", "[X] "].iter().find_map(|it| rest.strip_prefix(it)).unwrap_or(rest)
}

/// Two list items or headings make a plan; anything less is a task.
pub fn looks_like_plan(text: &str) -> bool {
    lines(text).filter(|line| !line.is_code && after_marker(line.text).is_some()).nth(1).is_some()
}

/// What a [`Block`] is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// A heading.
    Heading,
    /// A list item.
    Item,
    /// Other prose.
    Paragraph,
    /// A line of a fence or a table.
    Code,
}

/// A heading, list item or paragraph with its lines joined, or one line of code.
pub struct Block {
    /// What it is.
    pub kind: BlockKind,
    /// Its text, without its marker.
    pub text: String,
    /// Where it starts in the plan.
    pub offset: usize,
}

/// The plan's blocks, in order.
pub fn blocks(plan: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut can_continue = false;
    for Line { text, offset, is_code, is_boundary } in lines(plan) {
        let kind = match after_marker(text) {
            _ if is_code || text.trim_start().starts_with('|') => BlockKind::Code,
            Some(_) if text.trim_start_matches(['\u{feff}', ' ']).starts_with('#') => {
                BlockKind::Heading
            }
            Some(_) => BlockKind::Item,
            None => BlockKind::Paragraph,
        };
        // Bold marks would hide the end of a sentence such as `**Schema.**`.
        let text = without_marker(text).trim().replace(".**", "**.");
        let is_blank = text.is_empty() || is_boundary;
        match blocks.last_mut() {
            _ if is_blank => {}
            Some(last) if can_continue && kind == BlockKind::Paragraph => {
                last.text += &format!(" {text}")
            }
            _ => blocks.push(Block { kind, text, offset }),
        }
        can_continue = !is_blank && matches!(kind, BlockKind::Item | BlockKind::Paragraph);
    }
    blocks
}
