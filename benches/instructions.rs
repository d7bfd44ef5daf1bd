//! Counts the instructions of the machine's benchmark, which a busy computer does not change.

use std::fs;
use std::hint::black_box;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::machine;
use crate::recording::Recording;

/// The most that ten times the doubts may cost.
const TARGET: f64 = 12.0;

#[expect(clippy::print_stdout, reason = "the figures are this program's result")]
pub(crate) fn compare() -> Result<()> {
    let mut costs = Vec::new();
    for doubts in machine::SIZES {
        let recording = machine::record(doubts)?;
        // The difference leaves out starting up, loading, and what only a first run does.
        let cost = count(&recording, 2)? - count(&recording, 1)?;
        println!("{doubts} doubts: {cost} instructions");
        costs.push(cost as f64);
    }
    let ratio = costs[1] / costs[0];
    println!("ten times the doubts cost {ratio:.2} times as much");
    ensure!(ratio <= TARGET, "the target is {TARGET}");
    Ok(())
}

/// What runs under the profiler.
pub(crate) fn replay(file: &str, times: u32) -> Result<()> {
    let recording = Recording::from_json(&fs::read_to_string(file)?)?;
    for _ in 0..times {
        black_box(recording.replay()?);
    }
    Ok(())
}

fn count(recording: &Recording, replays: u32) -> Result<u64> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("recording"), recording.to_json()?)?;
    let output = Command::new("valgrind")
        .current_dir(&folder)
        .args(["--tool=callgrind", "--callgrind-out-file=profile"])
        .arg(std::env::current_exe()?)
        .args(["--replay", "recording", &replays.to_string()])
        .output()
        .context("could not start valgrind")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let profile = fs::read_to_string(folder.path().join("profile"))?;
    let total = profile.lines().find_map(|line| line.strip_prefix("summary: "));
    Ok(total.context("the profile has no summary")?.parse()?)
}
