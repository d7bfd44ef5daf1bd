//! A verdict that fits a tool's result.

use descartes_core::Verdict;
use serde_json::{Value, json};

use super::{Outcome, RESULT_CHARS, shed, size};

/// What the reasons may fill. The rest holds the field names and the count of those left out.
const REASONS_CHARS: usize = RESULT_CHARS - 200;
/// So that one long reason does not crowd out the others.
const LONGEST_REASON: usize = 1000;

impl Outcome {
    /// `{proceed, blocking_questions}` for any verdict, within [`RESULT_CHARS`]. If the whole does not
    /// fit, long reasons are cut short, and those that still find no room become "and N more".
    pub fn verdict_json(verdict: &Verdict) -> Value {
        let mut result = json!(verdict);
        if size::within(&result, RESULT_CHARS).is_some() {
            return result;
        }
        let mut room = REASONS_CHARS;
        let fitting = verdict.blocking_questions.iter().map_while(|reason| {
            let mut reason = json!(reason);
            shed::clip(&mut reason, LONGEST_REASON);
            room = room.saturating_sub(size::within(&reason, room)? + 1);
            Some(reason)
        });
        let mut reasons: Vec<_> = fitting.collect();
        let left_out = verdict.blocking_questions.len() - reasons.len();
        reasons.extend((left_out > 0).then(|| json!(format!("and {left_out} more"))));
        result["blocking_questions"] = reasons.into();
        result
    }
}
