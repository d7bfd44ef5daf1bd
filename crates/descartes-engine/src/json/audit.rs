//! The result of `audit`.

use descartes_repo::AuditStatus;
use serde_json::{Value, json};

use super::{fit, object};
use crate::{AuditResult, AuditedRun};

impl AuditResult {
    /// The tool's result, within [`RESULT_CHARS`](crate::RESULT_CHARS). The mildest findings give way
    /// first, and `counts` still covers them. `omitted` says what went.
    pub fn to_json(&self) -> Value {
        let (whole, remedy) = (object(self.to_full_json()), "`descartes audit` lists them all");
        let lists = ["findings", "receipts", "blocking_questions", "accepted_risks", "checks"];
        fit::by_shortening(whole, &lists, remedy).into()
    }

    /// The same result with nothing left out.
    pub fn to_full_json(&self) -> Value {
        let mut result = object(json!({
            "note": Self::LIMIT,
            "base": self.base,
            "changed_files": self.changed_files,
            "counts": {
                "not_built": self.count(AuditStatus::NotBuilt),
                "unplanned": self.count(AuditStatus::Unplanned),
                "unsure": self.count(AuditStatus::Unsure),
                "built": self.count(AuditStatus::Built),
            },
            "findings": self.findings,
            "warnings": self.warnings,
        }));
        if let Some(AuditedRun { run_id, report, objections, lapses }) = &self.run {
            let risks = report.doubt_log.iter().filter_map(|it| {
                Some(json!({"id": it.id, "doubt": it.doubt, "claim": it.claim, "reason": it.accepted_risk()?}))
            });
            result.extend(object(json!({
                "run_id": run_id,
                "approved": objections.is_empty(),
                "blocking_questions": objections,
                "receipts": lapses,
                "checks": report.deferred,
                "accepted_risks": Value::from_iter(risks),
            })));
        }
        result.into()
    }
}
