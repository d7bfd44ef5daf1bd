//! Questions that need no model. Keywords choose them and never settle them.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::{Operator, plan, text, words};

const STEP_CHARS: usize = 100;

/// An operator's question on one step of the plan.
pub(crate) struct TemplateQuestion {
    pub(crate) operator: Operator,
    pub(crate) step: String,
    pub(crate) offset: usize,
}

/// Up to `limit` questions on the riskiest steps, each on another step, with varied operators.
pub(crate) fn questions(plan: &str, limit: usize) -> Vec<TemplateQuestion> {
    let cues: Vec<(Operator, BTreeSet<String>)> = Operator::ALL
        .iter()
        .map(|&operator| (operator, operator.cues().flat_map(words::terms).collect()))
        .collect();
    let mut candidates = Vec::new();
    for line in plan::lines(plan).filter(|line| line.text.contains(char::is_alphanumeric)) {
        let step = plan::without_marker(line.text).trim();
        let is_heading = line.text.trim_start().starts_with('#');
        // A step is preferred to plain prose, and anything to a title or a line of code.
        let standing = match (line.is_code || is_heading, step.len() < line.text.trim().len()) {
            (true, _) => 0,
            (false, false) => 1,
            (false, true) => 2,
        };
        let terms = if standing == 0 { BTreeSet::new() } else { words::terms(step) };
        for (operator, cues) in &cues {
            let hits = terms.iter().filter(|term| cues.contains(*term)).count() as u32;
            if hits > 0 || *operator == Operator::Assumption {
                let risk = standing + hits.min(2) * operator.weight();
                candidates.push((risk, *operator, step, line.offset));
            }
        }
    }
    candidates.sort_by_key(|&(risk, _, _, offset)| (Reverse(risk), offset));

    let mut chosen: Vec<TemplateQuestion> = Vec::new();
    for (risk, operator, step, offset) in candidates {
        let step = text::clip(step.trim_end_matches(['.', ':']), STEP_CHARS);
        let asked = chosen.iter().filter(|question| question.operator == operator).count();
        if chosen.len() == limit || (risk == 0 && !chosen.is_empty()) {
            break;
        }
        if asked < 2 && chosen.iter().all(|question| question.step != step) {
            chosen.push(TemplateQuestion { operator, step: step.into_owned(), offset });
        }
    }
    chosen
}
