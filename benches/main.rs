//! `cargo bench -p descartes-benches` takes timings. With `-- --instructions` it counts the
//! machine's instructions instead, which needs valgrind.

mod instructions;
mod machine;
mod recording;
mod search;
mod verifier;

use anyhow::Result;
use criterion::Criterion;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["--instructions", ..] => instructions::compare(),
        ["--replay", file, times] => instructions::replay(file, times.parse()?),
        _ => time(),
    }
}

fn time() -> Result<()> {
    let mut criterion = Criterion::default().configure_from_args();
    machine::bench(&mut criterion)?;
    verifier::bench(&mut criterion)?;
    search::bench(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
