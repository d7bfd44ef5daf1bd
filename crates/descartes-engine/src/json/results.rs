//! The results that are their call's value, field for field.

use descartes_core::evidence::{Passage, Presence, Reference};
use serde_json::{Value, json};

use super::{fit, object};
use crate::{CheckResult, Diagnosis, GroundResult, Memory, Recheck, Remembered, SearchResult};

impl CheckResult {
    /// The tool's result, within [`RESULT_CHARS`](crate::RESULT_CHARS). Related files give way
    /// first, and then the mildest findings, which `counts` still covers. `omitted` says what went.
    pub fn to_json(&self) -> Value {
        let (whole, remedy) = (object(self.to_full_json()), "`descartes check` lists them all");
        fit::by_shortening(whole, &["related", "findings"], remedy).into()
    }

    /// The same result with every finding, whatever its size.
    pub fn to_full_json(&self) -> Value {
        let without_proof = |finding: &Reference| {
            let mut finding = finding.clone();
            finding.proof = None;
            finding
        };
        json!({
            "findings": Vec::from_iter(self.findings.iter().map(without_proof)),
            "counts": {
                "missing": self.count(Presence::Missing),
                "unsure": self.count(Presence::Unsure),
                "planned": self.count(Presence::Planned),
                "found": self.count(Presence::Found),
            },
            "related": self.related,
            "related_left_out": self.related_left_out,
            "related_note": self.related_note,
            "searched": self.searched,
            "warnings": self.warnings,
        })
    }
}

impl GroundResult {
    /// The tool's result, within [`RESULT_CHARS`](crate::RESULT_CHARS).
    pub fn to_json(&self) -> Value {
        fit::by_shortening(object(json!(self)), &["facts"], "ask a narrower question").into()
    }
}

impl SearchResult {
    /// `{hits: [{path, start_line, end_line, text}], searched, warnings}`.
    pub fn to_json(&self) -> Value {
        let hits = Vec::from_iter(self.hits.iter().map(hit));
        json!({"hits": hits, "searched": self.searched, "warnings": self.warnings})
    }
}

fn hit(Passage { source, start_line, end_line, text, .. }: &Passage) -> Value {
    json!({"path": source, "start_line": start_line, "end_line": end_line, "text": text})
}

impl Recheck {
    /// `{run_id, checked, passed_over, lapses: [{id, claim, location, why}], holds}`.
    pub fn to_json(&self) -> Value {
        let mut result = json!(self);
        result["holds"] = self.holds().into();
        result
    }
}

impl Memory {
    /// `{root, decisions, findings, unsettled}`, where each entry is
    /// `{id, doubt, claim, status, resolution, source, learned, expires, run_id}`.
    pub fn to_json(&self) -> Value {
        let entry = |Remembered { id, memo, learned, expires, run_id }: &Remembered| {
            json!({
                "id": id, "doubt": memo.doubt(), "claim": memo.claim(), "status": memo.status(),
                "resolution": memo.resolution(), "source": memo.source(),
                "learned": learned, "expires": expires, "run_id": run_id,
            })
        };
        json!({
            "root": self.root,
            "decisions": Vec::from_iter(self.decisions().map(entry)),
            "findings": Vec::from_iter(self.findings().map(entry)),
            "unsettled": Vec::from_iter(self.unsettled().map(entry)),
        })
    }
}

impl Diagnosis {
    /// `{healthy, checks: [{area, name, status, remedy?, detail}]}`.
    pub fn to_json(&self) -> Value {
        json!({"healthy": self.is_healthy(), "checks": self.checks})
    }
}
