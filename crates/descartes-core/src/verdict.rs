//! Whether to go ahead. Anything that is missing, mistyped or unfinished is a reason not to.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::text::{self, counted};
use crate::{LogEntry, Report, Status, Stop};

const CAUSE_CHARS: usize = 200;

/// The answer to "may this plan be built?".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// True only when the run converged, and nothing is open or unexamined.
    pub proceed: bool,
    /// What stands in the way. Never empty when `proceed` is false.
    pub blocking_questions: Vec<String>,
    /// How little of the plan was examined, if anything was left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Verdict {
    /// A verdict not to proceed, for one reason.
    pub fn blocked(reason: impl Into<String>) -> Self {
        Self { proceed: false, blocking_questions: vec![reason.into()], note: None }
    }

    /// The verdict on a report that arrived as JSON, from anywhere.
    ///
    /// The report must carry its `plan` and its whole `doubt_log`. Its receipts are counted, not
    /// verified again: for that, use [`Report::from_result`] and [`Report::recheck`].
    pub fn of_json(report: &Value) -> Self {
        Report::from_result(report).map_or_else(|blocked| blocked, |report| report.verdict())
    }
}

impl Report {
    /// Whether to go ahead, and if not, why. This is the one place where `proceed` is decided.
    pub fn verdict(&self) -> Verdict {
        let mut reasons = self.needs_user.clone();
        reasons.extend(self.doubt_log.iter().filter_map(|entry| objection(entry, self)));
        let says_open = self.open_doubts > 0
            || !self.questions.is_empty()
            || self.doubt_log.iter().any(|entry| entry.status.is_open());
        if says_open && reasons.is_empty() {
            reasons.push(
                "The report has open doubts that it does not list: pass the `run_id`.".into(),
            );
        }
        match self.stop {
            Some(Stop::Converged) if self.converged => {
                reasons
                    .extend(self.unexamined.iter().map(|it| format!("Not examined: {}", it.doubt)));
            }
            Some(Stop::Budget) => reasons.push(format!(
                "The budget left {} unexamined: answer them, raise the budget or split the plan.",
                counted(self.unexamined.len(), "doubt")
            )),
            _ if self.note.is_empty() => reasons.push("The run did not converge.".into()),
            _ => reasons.push(self.note.clone()),
        }
        let note = self.coverage.shortfall();
        Verdict { proceed: reasons.is_empty(), blocking_questions: reasons, note }
    }

    /// Reads a report that arrived as JSON, from anywhere.
    ///
    /// # Errors
    /// The verdict not to proceed, if it lacks its plan or anything else that decides.
    pub fn from_result(result: &Value) -> Result<Self, Verdict> {
        read_report(result).map_err(Verdict::blocked)
    }
}

fn objection(entry: &LogEntry, report: &Report) -> Option<String> {
    let is_edited = || report.edits.iter().any(|edit| edit.because.contains(&entry.id));
    match entry.status {
        Status::Unknown => Some(entry.doubt.clone()),
        Status::Confirmed | Status::Refuted if entry.receipts.is_empty() => {
            Some(format!("Settled with no receipt: {}", entry.doubt))
        }
        Status::Refuted if !report.converged && !is_edited() => {
            Some(format!("Refuted, and still in the plan: {}", entry.claim))
        }
        _ => None,
    }
}

/// The report within a result, or why the result cannot be taken for one.
fn read_report(result: &Value) -> Result<Report, String> {
    let remedy = "pass the `run_id`, or the whole result";
    let omitted = result["omitted"].to_string();
    if !result["doubt_log"].is_array() {
        return Err(format!("This is not a report with its `doubt_log`: {remedy}."));
    } else if ["doubt_log", "unexamined", "coverage"].iter().any(|it| omitted.contains(it)) {
        return Err(format!("Part of the report was left out for size: {remedy}."));
    } else if result["plan"].as_str().is_none_or(|plan| plan.trim().is_empty()) {
        return Err(format!("This result has no `plan`, so it approves nothing: {remedy}."));
    } else if !result["state"].is_null() && result["state"] != "finished" {
        return Err("The run is not finished: call `step`.".into());
    }

    // What a result may shed, or a caller leave out, and still be judged.
    let mut whole = json!({
        "engine": "", "note": "", "stop": (result["converged"] == true).then_some(Stop::Converged),
        "passes_used": 0, "max_depth_reached": 0, "open_doubts": 0, "questions": [], "needs_user": [],
        "edits": [], "doubt_tree": [], "knowledge_base": [], "pruned": [], "deferred": [],
        "unexamined": [], "warnings": [], "usage": crate::Usage::default(), "sent_to": [],
    });
    let given = result.as_object().into_iter().flatten();
    for (name, value) in given.filter(|(name, value)| !value.is_null() && *name != "doubt_tree") {
        whole[name] = value.clone();
    }
    let report: Report = serde_path_to_error::deserialize(whole).map_err(|cause| {
        let cause = cause.to_string();
        format!("This is not a whole report ({}): {remedy}.", text::clip(&cause, CAUSE_CHARS))
    })?;

    let objects = result["blocking_questions"].as_array().is_some_and(|it| !it.is_empty());
    let says_no = objects || !(result["proceed"].is_null() || result["proceed"] == true);
    if says_no && report.verdict().proceed {
        return Err("The result itself says not to proceed: see its `blocking_questions`.".into());
    }
    Ok(report)
}
