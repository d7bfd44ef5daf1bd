//! The verdict on a report that arrives as JSON.

use descartes_core::Verdict;
use serde_json::json;

use crate::world::*;

#[test]
fn anything_short_of_a_whole_clean_report_is_blocked_with_a_reason() {
    let report = Run::agent().raise([answered("CONFIRMED", "retries")]).raise([]).finished();
    let clean = serde_json::to_value(report).unwrap();
    assert!(Verdict::of_json(&clean).proceed);

    let spoiled = [
        json!({"converged": "true"}),
        json!({"open_doubts": 9}),
        json!({"stop": "failed"}),
        json!({"proceed": false}),
        json!({"blocking_questions": ["Why?"]}),
        json!({"doubt_log": [{"status": "CONFIRMED", "receipts": [null]}]}),
        json!({"state": "working"}),
        json!({"needs_user": ["Why?"]}),
        json!({"unexamined": [{}]}),
        json!({"omitted": ["doubt_log"]}),
        json!({"doubt_log": null}),
        json!({"doubt_log": [7]}),
        json!({"doubt_log": [{"status": "UNKNOWN"}]}),
        json!({"doubt_log": [{"status": "CONFIRMED", "receipts": []}]}),
    ];
    let bare = [
        json!({"converged": "false"}),
        json!({"converged": true, "open_doubts": 9}),
        json!({}),
        json!([]),
    ];
    for report in spoiled.into_iter().map(|more| with(clean.clone(), more)).chain(bare) {
        let verdict = Verdict::of_json(&report);
        assert!(!verdict.proceed && !verdict.blocking_questions.is_empty(), "{report}");
    }
}
