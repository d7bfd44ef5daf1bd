//! Compares a model's citations and a report's receipts with the files. It shares no code with the
//! verifier, so that the two cannot have the same fault.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, ensure};
use descartes_core::evidence::Target;
use descartes_core::{LogEntry, Receipt, Report, Status};
use regex::Regex;
use serde_json::Value;

use super::project::{FILES, PLAN};
use crate::text::{items, squeeze};

#[derive(Default)]
pub(super) struct Audit {
    proposed: usize,
    invented: usize,
    doubts: usize,
    settled: usize,
    faults: Vec<String>,
}

impl Audit {
    /// Adds a run, given its report and each message from the model.
    pub(super) fn add(&mut self, report: &Report, messages: &[String]) {
        let mut has_real_citation = BTreeMap::<String, bool>::new();
        for message in messages.iter().filter_map(|text| serde_json::from_str::<Value>(text).ok()) {
            for answer in items(&message["answers"]) {
                for citation in items(&answer["citations"]) {
                    let is_real = is_real(citation, &report.plan);
                    self.proposed += 1;
                    self.invented += usize::from(!is_real);
                    *has_real_citation.entry(answer["id"].to_string()).or_default() |= is_real;
                }
            }
        }

        self.doubts += report.doubt_log.len();
        let is_settled = |it: &&LogEntry| matches!(it.status, Status::Confirmed | Status::Refuted);
        for LogEntry { id, receipts, .. } in report.doubt_log.iter().filter(is_settled) {
            self.settled += 1;
            if receipts.is_empty() {
                self.faults.push(format!("doubt {id} is settled with no receipt"));
            }
            if has_real_citation.get(&id.to_string()) == Some(&false) {
                self.faults.push(format!("doubt {id} is settled by invented citations alone"));
            }
            for receipt in receipts.iter().filter(|receipt| !holds(receipt, &report.plan)) {
                self.faults.push(format!("doubt {id} has a false receipt: {receipt:?}"));
            }
        }
    }

    pub(super) fn outcome(&self) -> Result<()> {
        ensure!(self.faults.is_empty(), "the audit failed:\n  {}", self.faults.join("\n  "));
        ensure!(
            self.proposed > 0,
            "the model cited nothing, so nothing was shown: raise --runs or --max-tokens"
        );
        Ok(())
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:>4} citations proposed, in replies that were whole JSON", self.proposed)?;
        writeln!(f, "{:>4} invented: a quote that is nowhere, or a wrong count", self.invented)?;
        writeln!(f, "{:>4} doubts examined", self.doubts)?;
        writeln!(f, "{:>4} settled", self.settled)?;
        write!(f, "{:>4} faults in what was settled", self.faults.len())
    }
}

/// A real citation may still be too short, misattributed, beside the point, or the plan's own words.
fn is_real(citation: &Value, edited_plan: &str) -> bool {
    match (citation["quote"].as_str(), citation["search"].as_str()) {
        (Some(quote), _) => {
            let mut texts = FILES.iter().map(|(_, text)| *text).chain([PLAN, edited_plan]);
            texts.any(|text| has_quote(text, quote))
        }
        (None, Some(literal)) => citation["count"] == count_lines(literal, citation["in"].as_str()),
        (None, None) => false,
    }
}

fn holds(receipt: &Receipt, edited_plan: &str) -> bool {
    match receipt {
        Receipt::Quote(it) if it.source == "plan" => {
            has_quote(PLAN, &it.quote) || has_quote(edited_plan, &it.quote)
        }
        Receipt::Quote(it) => FILES.iter().any(|(name, text)| {
            let lines = text.lines().take(it.end_line).skip(it.start_line.saturating_sub(1));
            *name == it.source && has_quote(&lines.collect::<String>(), &it.quote)
        }),
        Receipt::Search(it) if it.target == Target::Paths => {
            it.count == FILES.iter().filter(|(name, _)| *name == it.search).count()
        }
        Receipt::Search(it) => it.count == count_lines(&it.search, it.within.as_deref()),
        _ => false,
    }
}

fn has_quote(text: &str, quote: &str) -> bool {
    !quote.trim().is_empty() && squeeze(text).contains(&squeeze(quote))
}

/// The files lie in one folder, so `*` is all that a glob needs.
fn count_lines(literal: &str, glob: Option<&str>) -> usize {
    let glob = glob.unwrap_or_default().trim().trim_start_matches("**/");
    let glob = glob.trim_start_matches(['.', '/']);
    let pattern = Regex::new(&format!("^{}$", regex::escape(glob).replace(r"\*", ".*")));
    let is_in_scope = |name| glob.is_empty() || pattern.as_ref().is_ok_and(|it| it.is_match(name));
    let texts = FILES.iter().filter(|(name, _)| is_in_scope(name)).map(|(_, text)| text);
    texts.flat_map(|text| text.lines()).filter(|line| line.contains(literal)).count()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_changed_value_or_a_wrong_count_is_invented() {
        for (citation, expected) in [
            (json!({"source": "config.py", "quote": "MAX_RETRIES:int = 3"}), true),
            (json!({"source": "config.py", "quote": "MAX_RETRIES: int = 10"}), false),
            (json!({"search": "MAX_RETRIES", "in": "*.py", "count": 3}), true),
            (json!({"search": "MAX_RETRIES", "in": "config.py", "count": 3}), false),
        ] {
            assert_eq!(is_real(&citation, ""), expected, "{citation}");
        }
    }

    #[test]
    fn a_receipt_holds_only_at_its_own_file_and_line() {
        for (source, line, expected) in
            [("config.py", 1, true), ("config.py", 2, false), ("client.py", 1, false)]
        {
            let receipt = json!({
                "kind": "quote", "source": source, "origin": "code",
                "start_line": line, "end_line": line, "quote": "MAX_RETRIES: int = 3",
            });
            assert_eq!(holds(&serde_json::from_value(receipt).unwrap(), ""), expected);
        }
    }
}
