//! Passes taken for a known number of passes of new doubts.

use anyhow::Result;
use descartes_core::evidence::Corpus;
use descartes_core::{Brief, Inquiry, Report, Task, TaskKind};
use serde_json::{Value, json};

use super::table::{Figure, Table};

/// Passes of new doubts, the passes that should be used, and whether the run should converge.
const CASES: [(u32, f64, bool); 4] =
    [(0, 1.0, true), (3, 4.0, true), (11, 12.0, true), (40, 20.0, false)];

pub(super) fn run() -> Result<Vec<Table>> {
    let mut figures = Vec::new();
    for (fruitful, passes, converges) in CASES {
        let report = play(fruitful)?;
        let name = |what| format!("{fruitful} passes of new doubts: {what}");
        let converged = f64::from(u8::from(report.converged));
        let wanted = f64::from(u8::from(converges));
        figures.push(
            Figure::counted(name("used"), report.passes_used.into(), "passes")
                .target(passes..=passes),
        );
        figures.push(Figure::counted(name("converged"), converged, "").target(wanted..=wanted));
    }
    let method = "The real machine, with a scripted model that raises one new doubt a pass.".into();
    Ok(vec![Table { title: "Convergence".into(), method, figures }])
}

fn play(fruitful: u32) -> Result<Report> {
    let evidence = Corpus::new().with("http.rs", "const MAX_RETRIES: u32 = 3;");
    let mut inquiry = Inquiry::new(Brief::plan("Log each retry."))?;
    Ok(inquiry.run(&evidence, |task, _| reply(task, fruitful).map(|reply| reply.to_string())))
}

fn reply(task: &Task, fruitful: u32) -> Result<Value> {
    let shown = serde_json::to_value(task)?;
    let pass = shown["pass"].as_u64().unwrap_or_default();
    Ok(match task.kind() {
        TaskKind::Raise if pass <= fruitful.into() => json!({"doubts": [{
            "operator": "assumption", "kind": "code", "impact": "high",
            "doubt": format!("Does retry rule {pass} hold?"), "claim": format!("Retry rule {pass} holds"),
        }]}),
        TaskKind::Prune => json!({"drop": []}),
        TaskKind::Judge => json!({"answers": [{
            "id": shown["doubts"][0]["id"], "status": "CONFIRMED",
            "citations": [{"source": "http.rs", "quote": "MAX_RETRIES: u32 = 3"}],
        }]}),
        _ => json!({"doubts": []}),
    })
}
