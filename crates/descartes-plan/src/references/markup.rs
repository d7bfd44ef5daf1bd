//! Rewrites what planning tools put around Markdown, so that one reader does for all of them.
//!
//! Front matter and XML tags become headings and list items that say what the tool means by them.
//! Every line keeps its number.

use crate::files;
use crate::lines::fence;

/// Stands above files that a task reads, and so needs to be there by then.
const READ: &str = "###### Reuse";
/// Stands above files that a task touches, whether it makes or changes them.
const TOUCHED: &str = "###### Output";
/// Ends the reach of either.
const PLAIN: &str = "######";

/// The plan as Markdown with plain line endings, less the notes of an earlier run.
pub(super) fn to_markdown(plan: &str) -> String {
    let mut markdown = String::with_capacity(plan.len());
    let files = files::split(plan);
    if files.is_empty() {
        push_file(plan, &mut markdown);
    }
    let mut closing = None;
    for file in files {
        // No fence, comment, list or heading reaches into the next file.
        markdown.extend([closing.as_deref().unwrap_or("#"), "\n"]);
        closing = push_file(file.text, &mut markdown);
    }
    markdown
}

/// Returns the mark that closes a fence or a comment which the file leaves open.
fn push_file(text: &str, markdown: &mut String) -> Option<String> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    // Formatters escape the brackets of a route's folder.
    let text = text.replace("/\\[", "/[").replace("\\]", "]");
    let lines: Vec<_> = text.lines().collect();
    let (front, body) = lines.split_at(front_matter_lines(&lines));
    let (mut tags, mut is_in_notes) = (Tags::default(), false);
    let body = body.iter().map(|line| {
        match line.trim() {
            "<!-- descartes:begin -->" => is_in_notes = true,
            "<!-- descartes:end -->" => is_in_notes = false,
            _ if is_in_notes && line.starts_with("- [") => {}
            _ => return tags.rewrite(line),
        }
        String::new()
    });
    for line in front_matter(front).chain(body) {
        markdown.extend([&line, "\n"]);
    }
    let last_comment = lines.iter().rposition(|line| line.trim_start().starts_with("<!--"));
    let is_in_comment =
        last_comment.is_some_and(|at| !lines[at..].iter().any(|line| line.contains("-->")));
    tags.fence.or(is_in_comment.then_some("-->")).map(str::to_owned)
}

fn front_matter_lines(lines: &[&str]) -> usize {
    let mut lines = lines.iter().map(|line| line.trim_end());
    let Some(mark @ ("---" | "+++")) = lines.next() else { return 0 };
    let key = lines.next().and_then(|line| line.split_once([':', '='])).map(|(key, _)| key.trim());
    if !key.is_some_and(|key| key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))) {
        return 0;
    }
    lines.position(|line| line == mark).map_or(0, |at| at + 3)
}

/// Keeps GSD's list of files and the steps of Cursor's `todos`. The rest only describes the plan.
fn front_matter<'a>(lines: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    let mut section = "";
    lines.iter().map(move |line| {
        let (key, value) = line.split_once(':').unwrap_or((line, ""));
        let opens_section = line.starts_with(char::is_alphabetic) || line.starts_with("---");
        if opens_section {
            section = key;
        }
        match (section, key.trim_start_matches([' ', '-'])) {
            ("files_modified", _) if !opens_section => unquoted(line.trim_start()),
            ("files_modified", _) if value.trim().is_empty() => TOUCHED.to_owned(),
            ("files_modified", _) => {
                format!("- Output: {}", unquoted(value).replace(['[', ']'], ""))
            }
            ("todos", "content") => format!("- {}", value.trim().trim_matches(['"', '\''])),
            _ if opens_section => PLAIN.to_owned(),
            _ => String::new(),
        }
    })
}

fn unquoted(text: &str) -> String {
    text.replace(['"', '\''], "")
}

/// The XML tags that are open, in a plan whose steps stand between them.
#[derive(Default)]
struct Tags<'a> {
    open: Vec<&'a str>,
    /// The indentation of the text in the innermost one, which Markdown would take for code.
    margin: Option<usize>,
    /// The mark of the code fence that is open.
    fence: Option<&'a str>,
}

impl<'a> Tags<'a> {
    const DEEPEST: usize = 16;

    fn rewrite(&mut self, line: &'a str) -> String {
        match (self.fence, fence(line)) {
            (None, None) => return self.prose(line),
            (None, opening) => self.fence = opening,
            (Some(open), Some(mark)) if mark == line.trim() && mark.starts_with(open) => {
                self.fence = None
            }
            (Some(_), _) => {}
        }
        self.dedented(line).to_owned()
    }

    fn prose(&mut self, line: &'a str) -> String {
        let mut text = line.trim();
        let mut is_tagged = false;
        while let Some((name, rest)) = opening(text).filter(|_| self.open.len() < Self::DEEPEST) {
            self.open.push(name);
            (text, is_tagged) = (rest.trim_start(), true);
        }
        let tag = self.open.last().copied();
        let mut still_open = self.open.len();
        while let Some((depth, rest)) = self.closing(text) {
            (still_open, text, is_tagged) = (depth.min(still_open), rest.trim_end(), true);
        }
        self.open.truncate(still_open);
        if is_tagged {
            self.margin = None;
        }
        let lead = |tag| match tag {
            Some("read_first") => READ,
            Some("files") => TOUCHED,
            _ => PLAIN,
        };
        let plain =
            |text: &str| text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
        match tag {
            None => line.to_owned(),
            _ if text.is_empty() => {
                if is_tagged { lead(self.open.last().copied()) } else { "" }.into()
            }
            Some("automated") if !text.contains('`') => format!("- `{}`", plain(text)),
            Some("read_first" | "files") if is_tagged => {
                format!("- {}: {}", lead(tag).trim_start_matches(['#', ' ']), plain(text))
            }
            Some("read_first" | "files") => format!("- {}", plain(text.trim_start_matches("- "))),
            Some(_) if is_tagged => format!("- {}", plain(text)),
            Some(_) => plain(self.dedented(line)),
        }
    }

    /// Where the tag that ends `text` is among the open ones, and what stands before it.
    fn closing(&self, text: &'a str) -> Option<(usize, &'a str)> {
        let (rest, name) = text.strip_suffix('>')?.rsplit_once("</")?;
        Some((self.open.iter().rposition(|open| *open == name)?, rest))
    }

    fn dedented(&mut self, line: &'a str) -> &'a str {
        let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
        if self.open.is_empty() || indent == line.len() {
            return line;
        }
        &line[indent.min(*self.margin.get_or_insert(indent))..]
    }
}

/// The name of the tag that opens `text`, and what follows it.
fn opening(text: &str) -> Option<(&str, &str)> {
    let (tag, rest) = text.strip_prefix('<')?.split_once('>')?;
    let name = tag.split(' ').next()?;
    let is_name = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_lowercase() || "_-".contains(c));
    (is_name && !tag.ends_with('/') && !matches!(name, "br" | "hr" | "img")).then_some((name, rest))
}
