//! The verdict on JSON that a caller passes in.

use descartes_core::Verdict;
use descartes_engine::{Outcome, RESULT_CHARS};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn json_that_is_no_report_never_proceeds() {
    let project = Project::new();
    for result in [
        json!({"converged": "false"}),
        json!({"converged": true, "open_doubts": 9}),
        json!({"run_id": "rnosuchrun", "converged": true, "proceed": true}),
        json!({}),
        json!([]),
        json!("fine"),
    ] {
        let verdict = project.start().verdict_of(&result).await.unwrap();
        assert!(!verdict.proceed && !verdict.blocking_questions.is_empty(), "{result}");
    }
}

#[tokio::test]
async fn a_stored_run_outranks_the_json() {
    let project = Project::new();
    let descartes = project.start();
    let approved = finish(&descartes, begin(&descartes).await).await;
    let unfinished = begin(&descartes).await;

    let mut forged = approved.to_json();
    forged["run_id"] = json!(unfinished.run_id());
    assert!(!descartes.verdict_of(&forged).await.unwrap().proceed);
    assert!(!descartes.verdict_of(&forged.to_string().into()).await.unwrap().proceed);

    let bare = json!({"run_id": approved.run_id()});
    assert!(descartes.verdict_of(&bare).await.unwrap().proceed);
}

#[tokio::test]
async fn a_result_from_another_store_must_be_whole() {
    let (here, there) = (Project::new(), Project::new());
    let mut result = finish(&there.start(), begin(&there.start()).await).await.to_json();
    assert!(here.start().verdict_of(&result).await.unwrap().proceed);

    result["omitted"] = json!(["unexamined"]);
    assert!(!here.start().verdict_of(&result).await.unwrap().proceed);
}

#[test]
fn a_long_verdict_fits_a_result_and_counts_what_it_leaves_out() {
    let fitted = |count: usize, reason: &str| {
        let mut verdict = Verdict::blocked("");
        verdict.blocking_questions = vec![reason.to_owned(); count];
        let result = Outcome::verdict_json(&verdict);
        assert!(result.to_string().encode_utf16().count() <= RESULT_CHARS);
        assert_eq!(result["proceed"], false);
        serde_json::from_value::<Verdict>(result).unwrap().blocking_questions
    };
    for (count, reason) in
        [(64, "x".repeat(900)), (64, "\u{1}🦀".repeat(900)), (20_000, "?".into())]
    {
        let reasons = fitted(count, &reason);
        let (last, shown) = reasons.split_last().unwrap();
        assert!(shown.len() >= 5);
        assert_eq!(*last, format!("and {} more", count - shown.len()));
    }
    let long = "x".repeat(30_000);
    assert_eq!(fitted(1, &long), [&*long]);
    assert_eq!(fitted(2, &long), vec![format!("{}…", &long[..1000]); 2]);
}
