//! One quote, at the end of a text of growing size.

use anyhow::{Result, ensure};
use criterion::{BenchmarkId, Criterion, Throughput};
use descartes_core::evidence::{CONTEXT, Corpus};
use descartes_core::{Audience, Brief};
use serde_json::json;

use crate::recording::Recording;

const FILLER: &str = "    let total = items.iter().map(price).sum();\n";
const DECIDING: &str = "const MAX_RETRIES: u32 = 3;";

pub(crate) fn bench(criterion: &mut Criterion) -> Result<()> {
    let doubt = json!({
        "operator": "quantify", "kind": "code", "doubt": "How many retries?", "claim": "There are 3 retries",
        "answer": {"status": "CONFIRMED", "citations": [{"source": CONTEXT, "quote": DECIDING}]},
    });
    let mut group = criterion.benchmark_group("verifier");
    for kilobytes in [100, 1000] {
        let text = FILLER.repeat(kilobytes * 1000 / FILLER.len()) + DECIDING;
        let brief = Brief::plan("Log each of the three retries.").engine("bench", Audience::Agent);
        let recording = Recording::new(
            brief,
            &Corpus::new().with(CONTEXT, text),
            |task| json!({"doubts": Vec::from_iter((task["pass"] == 1).then_some(&doubt))}),
        )?;
        ensure!(recording.replay()?.knowledge_base.len() == 1, "the quote was not verified");
        group.throughput(Throughput::Bytes(kilobytes as u64 * 1000));
        group.bench_function(BenchmarkId::new("kilobytes", kilobytes), |bencher| {
            bencher.iter(|| recording.replay())
        });
    }
    group.finish();
    Ok(())
}
