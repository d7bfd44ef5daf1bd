//! What the server costs a host that has not used it yet.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::resident::{self, MIB};
use super::table::{Figure, Table};
use crate::cargo::{self, Profile};
use crate::process::Running;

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
    let size = fs::metadata(&server)?.len() as f64 / f64::from(1 << 20);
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
    command.env_clear().env("HOME", home.path()).stdin(Stdio::piped()).stdout(Stdio::piped());

    let start = Instant::now();
    let mut running = Running::spawn(&mut command)?;
    let mut input = running.0.stdin.take().context("no pipe to the server")?;
    let output = running.0.stdout.take().context("no pipe from the server")?;
    let mut replies = BufReader::new(output).lines();
    let mut send = |message: Value| input.write_all(format!("{message}\n").as_bytes());

    send(json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "bench", "version": "0"},
    }}))?;
    replies.next().context("the server did not answer `initialize`")??;
    send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
    send(json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}))?;
    let listing = replies.next().context("the server did not answer `tools/list`")??;
    let millis = start.elapsed().as_secs_f64() * 1000.0;

    let listing: Value = serde_json::from_str(&listing)?;
    ensure!(listing["result"]["tools"][0].is_object(), "the server listed no tool: {listing}");
    thread::sleep(IDLE);
    Ok(Launch { millis, idle_mib: resident::bytes(running.0.id())? / MIB })
}
