//! Runs on an MCP client's own model.

use std::sync::Arc;

use descartes_core::Stop;
use descartes_engine::{Caller, Descartes, DoubtRequest};

use super::script::Sampler;
use crate::support::*;

#[tokio::test]
async fn a_client_that_never_answers_times_out_and_step_tries_again() {
    let project = Project::new();
    let descartes = Descartes::new(project.settings(&[("DESCARTES_TIMEOUT", "0.05")]));
    let silent = Caller::mcp().with_sampler(Arc::new(Sampler(None)));
    let failed = descartes.doubt(DoubtRequest::plan(PLAN), &silent).await.unwrap();

    let report = failed.report();
    assert_eq!((report.stop, failed.verdict().proceed), (Some(Stop::Failed), false));
    assert!(report.note.contains("DESCARTES_TIMEOUT"), "{}", report.note);

    let without = descartes.step(failed.run_id(), vec![], &Caller::mcp()).await.unwrap_err();
    assert!(without.to_string().contains("declares sampling"), "{without}");

    let willing = Caller::mcp().with_sampler(Arc::new(Sampler(Some(no_doubts()))));
    let resumed = descartes.step(failed.run_id(), vec![], &willing).await.unwrap();
    assert!(resumed.verdict().proceed);
    assert_eq!((resumed.report().usage.requests, &*resumed.report().sent_to[0]), (2, "the client"));
}
