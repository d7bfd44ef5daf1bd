//! Run with `cargo bench -p descartes-benches`.

mod machine;
mod recording;
mod search;
mod verifier;

use criterion::Criterion;

fn main() -> anyhow::Result<()> {
    let mut criterion = Criterion::default().configure_from_args();
    machine::bench(&mut criterion)?;
    verifier::bench(&mut criterion)?;
    search::bench(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
