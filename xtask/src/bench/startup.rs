//! What the server costs a host that has not used it yet.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::resident::{self, MIB};
use super::table::{Figure, Table};
use crate::cargo::{self, Profile};
use crate::process::{self, Client};

const LAUNCHES: usize = 21;
const IDLE: Duration = Duration::from_millis(100);

struct Launch {
    millis: f64,
    idle_mib: f64,
}

pub(super) fn run() -> Result<Vec<Table>> {
    let server = cargo::build_descartes(Profile::Release)?;
    let mut launches = (0..LAUNCHES).map(|_| launch(&server)).collect::<Result<Vec<_>>>()?;
    launches.sort_by(|a, b| a.millis.total_cmp(&b.millis));
    let (median, slowest) = (launches[LAUNCHES / 2].millis, launches[LAUNCHES - 1].millis);
    let memory = launches.iter().map(|launch| launch.idle_mib).fold(0.0, f64::max);
    let size = fs::metadata(&server)?.len() as f64 / MIB;
    Ok(vec![Table {
        title: "Start-up".into(),
        method: format!(
            "{LAUNCHES} launches of the release binary, each through `initialize` and \
             `tools/list`, then idle for {IDLE:?}."
        ),
        figures: vec![
            Figure::timed("launch to first tools/list, median", median, "ms").target(..=25.0),
            Figure::timed("launch to first tools/list, slowest", slowest, "ms"),
            Figure::counted("resident memory when idle, highest", memory, "MiB").target(..=15.0),
            Figure::counted("binary size", size, "MiB"),
        ],
    }])
}

fn launch(server: &Path) -> Result<Launch> {
    let home = tempfile::tempdir()?;
    let mut command = Command::new(server);
    process::isolate(&mut command, home.path());

    let start = Instant::now();
    let mut client = Client::connect(&mut command)?;
    let listing = client.list_tools()?;
    let millis = start.elapsed().as_secs_f64() * 1000.0;

    let listing: Value = serde_json::from_str(&listing)?;
    ensure!(listing["result"]["tools"][0].is_object(), "the server listed no tool: {listing}");
    thread::sleep(IDLE);
    Ok(Launch { millis, idle_mib: resident::bytes(client.pid())? / MIB })
}
