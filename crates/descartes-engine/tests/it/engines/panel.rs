//! The Fireworks panel.

use descartes_core::{Report, Status, Stop};
use serde_json::Value;
use wiremock::{Request, ResponseTemplate};

use super::script::*;
use crate::support::*;

const LINE: &str = "const MAX_RETRIES: u32 = 3;";

/// `votes` gives each model's verdict. One that `RETIRES` is gone once it has raised, and any
/// other model from the start.
async fn run(models: &str, votes: &'static [(&str, &str)]) -> Report {
    let vote = |request: &Request| {
        let name: Value = body(request)["model"].take();
        votes.iter().find(|(model, _)| name == *model).map(|(_, status)| *status)
    };
    let doubt = doubt("code", "Are retries bounded?", "Retries have a maximum.");
    let member = model(doubt, move |request| citing(vote(request).unwrap(), "src/http.rs", LINE));
    let server = serve(move |request: &Request| match vote(request) {
        Some("RETIRES") if prompt(request).contains(LINE) => ResponseTemplate::new(404),
        Some(_) => member(request),
        None => ResponseTemplate::new(404),
    })
    .await;
    let vars = [("FIREWORKS_API_KEY", "fireworks-key"), ("DESCARTES_PANEL_MODELS", models)];
    begin(&start_at(&Project::new(), &server, &vars)).await.report().clone()
}

#[tokio::test]
async fn a_majority_with_receipts_settles() {
    let report = run("ash,birch,cedar", &[("ash", "CONFIRMED"), ("birch", "CONFIRMED")]).await;
    assert_eq!(report.doubt_log[0].status, Status::Confirmed);
    assert!(report.warnings.join("\n").contains("cedar"));
}

#[tokio::test]
async fn one_vote_of_three_settles_nothing_and_the_missing_are_named() {
    let from_the_start = &[("ash", "CONFIRMED")][..];
    let when_judging = &[("ash", "CONFIRMED"), ("birch", "RETIRES"), ("cedar", "RETIRES")][..];
    for votes in [from_the_start, when_judging] {
        let report = run("ash,birch,cedar", votes).await;
        assert!(report.knowledge_base.is_empty() && !report.verdict().proceed);
        assert_eq!(report.open_doubts + report.unexamined.len(), 1, "{report:#?}");
        let warnings = report.warnings.join("\n");
        for name in ["birch", "cedar", "DESCARTES_PANEL_MODELS"] {
            assert!(warnings.contains(name), "{name} is not in: {warnings}");
        }
    }
}

#[tokio::test]
async fn a_split_goes_to_the_user() {
    let votes = &[("ash", "CONFIRMED"), ("birch", "CONFIRMED"), ("cedar", "REFUTED")];
    let report = run("ash,birch,cedar", votes).await;
    assert_eq!((report.doubt_log[0].status, report.verdict().proceed), (Status::NeedsHuman, false));
}

#[tokio::test]
async fn a_spare_takes_a_retired_model_s_seat() {
    let votes = &[("ash", "CONFIRMED"), ("birch", "CONFIRMED"), ("elm", "CONFIRMED")];
    let report = run("ash,birch,cedar,elm", votes).await;
    assert!(report.verdict().proceed);
    assert!(report.warnings.iter().any(|text| text.contains("cedar") && text.contains("elm")));
    let stand_ins = Vec::from_iter(report.warnings.iter().filter(|text| text.contains("speaks")));
    assert_eq!(stand_ins, ["elm now speaks under the name cedar in this run's votes and `sides`."]);
}

#[tokio::test]
async fn a_panel_with_nobody_left_fails() {
    let report = run("ash,birch,cedar", &[]).await;
    assert_eq!((report.stop, report.verdict().proceed), (Some(Stop::Failed), false));
    assert!(report.note.contains("DESCARTES_PANEL_MODELS"), "{}", report.note);
}
