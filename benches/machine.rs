//! A whole run of 64 doubts, and of ten times as many.

use anyhow::{Result, ensure};
use criterion::{BenchmarkId, Criterion, Throughput};
use descartes_core::Brief;
use descartes_core::evidence::Corpus;
use serde_json::{Value, json};

use crate::recording::Recording;

const SETTINGS_PER_FILE: u32 = 32;
pub(crate) const SIZES: [u32; 2] = [64, 640];

pub(crate) fn bench(criterion: &mut Criterion) -> Result<()> {
    let mut group = criterion.benchmark_group("machine");
    for doubts in SIZES {
        let recording = record(doubts)?;
        group.throughput(Throughput::Elements(doubts.into()));
        group.bench_function(BenchmarkId::new("doubts", doubts), |bencher| {
            bencher.iter(|| recording.replay())
        });
    }
    group.finish();
    Ok(())
}

/// A run in which every doubt is raised, judged and confirmed.
pub(crate) fn record(doubts: u32) -> Result<Recording> {
    let plan: String =
        (1..=30).map(|step| format!("{step}. Raise limit {step} in the settings.\n")).collect();
    let brief = Brief::plan(plan).budget(doubts);
    let recording = Recording::new(brief, &settings(doubts), |task| model(task, doubts))?;
    let report = recording.replay()?;
    ensure!(
        report.verdict().proceed && report.knowledge_base.len() == doubts as usize,
        "{}",
        report.note
    );
    Ok(recording)
}

fn citation(setting: u32) -> (String, String) {
    (
        format!("src/settings_{}.rs", setting / SETTINGS_PER_FILE),
        format!("pub const LIMIT_{setting}: u32 = 10;\n"),
    )
}

fn settings(count: u32) -> Corpus {
    (0..count).step_by(SETTINGS_PER_FILE as usize).fold(Corpus::new(), |corpus, first| {
        let text: String =
            (first..first + SETTINGS_PER_FILE).map(|setting| citation(setting).1).collect();
        corpus.with(citation(first).0, text)
    })
}

fn model(task: &Value, doubts: u32) -> Value {
    let raise = |setting| {
        json!({
            "operator": "quantify", "kind": "code", "about": "Raise limit 7",
            "doubt": format!("What is LIMIT_{setting}?"), "claim": format!("LIMIT_{setting} is ten"),
        })
    };
    let judge = |doubt: &Value| {
        let digits: String =
            doubt["claim"].to_string().chars().filter(char::is_ascii_digit).collect();
        let (source, quote) = citation(digits.parse().unwrap_or_default());
        json!({"id": doubt["id"], "status": "CONFIRMED", "citations": [{"source": source, "quote": quote}]})
    };
    match task["kind"].as_str() {
        Some("raise") if task["pass"] == 1 => {
            json!({"doubts": Vec::from_iter((0..doubts).map(raise))})
        }
        Some("prune") => json!({"drop": []}),
        Some("judge") => {
            json!({"answers": Vec::from_iter(task["doubts"].as_array().into_iter().flatten().map(judge))})
        }
        _ => json!({"doubts": []}),
    }
}
