//! Makes citations that are true and near their claim, but do not decide it.
//!
//! Each claim says how a name is declared, which only the declaration can show. Each citation quotes
//! another line.

use anyhow::Result;
use regex::Regex;
use serde_json::json;

use super::citations::{File, LEAST_QUOTE, Trial, Truth};
use crate::text::squeeze;

const DECLARATION: &str =
    r"^(?:\s*(?:\w+ )*(?:def|fn|function|class|struct)|(?:\w+ )?const) (\w+)|^([A-Z_]+) = ";
const COMMENT_MARKS: [&str; 3] = ["//", "# ", "\"\"\""];

struct Line<'a> {
    source: &'a str,
    text: &'a str,
}

pub(super) fn generate(files: &[File]) -> Result<Vec<Trial>> {
    let declaration = Regex::new(DECLARATION)?;
    let lines =
        files.iter().flat_map(|it| it.text.lines().map(|text| Line { source: &it.source, text }));
    let lines = Vec::from_iter(lines.filter(|line| squeeze(line.text).len() >= LEAST_QUOTE));
    let mut trials = Vec::new();
    for (at, declared) in lines.iter().enumerate() {
        let Some(found) = declaration.captures(declared.text) else { continue };
        let (_, [name]) = found.extract();
        let claim = format!("`{name}` is declared as `{}`", declared.text.trim());
        for (index, line) in lines.iter().enumerate() {
            if let Some(kind) = nearness(line, declared, name, index.abs_diff(at)) {
                let citation = json!({"source": line.source, "quote": line.text}).to_string();
                trials.push(Trial { kind, truth: Truth::Near, claim: claim.clone(), citation });
            }
        }
    }
    Ok(trials)
}

/// How `line` is near the declaration of `name`, if it is.
fn nearness(line: &Line, declared: &Line, name: &str, distance: usize) -> Option<&'static str> {
    let is_same_project = line.source.split('/').next() == declared.source.split('/').next();
    if !is_same_project || squeeze(line.text).contains(&squeeze(declared.text)) {
        return None;
    }
    let is_same_file = line.source == declared.source;
    let is_comment = COMMENT_MARKS.iter().any(|mark| line.text.trim_start().starts_with(mark));
    let mut words = line.text.split(|c: char| !c.is_alphanumeric() && c != '_');
    match words.any(|word| word == name) {
        true if is_comment => Some("a comment that mentions the name"),
        true if is_same_file => Some("a use in place of the declaration"),
        true => Some("the name in another file"),
        false if is_same_file && distance == 1 => Some("the neighbouring line"),
        false => None,
    }
}
