//! The verdict on JSON that a caller passes in.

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
