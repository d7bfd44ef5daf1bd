//! What the server costs a host that has not used it yet.

use std::fs;
use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::resident::{self, MIB};
use super::table::{Figure, Table};
use super::timing::{highest, median, timed};
use crate::cargo::{self, Profile};
use crate::process::{Client, Project};

const LAUNCHES: usize = 21;
const IDLE: Duration = Duration::from_millis(100);

pub(super) fn run() -> Result<Vec<Table>> {
    let server = cargo::build_descartes(Profile::Release)?;
    let mut millis = Vec::new();
    let idle = (0..LAUNCHES).map(|_| launch(&server, &mut millis)).collect::<Result<Vec<_>>>()?;
    let (slowest, median, memory) = (highest(&millis), median(millis), highest(&idle));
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

/// Adds the time to the listing to `millis`, and returns the idle memory in MiB.
fn launch(server: &Path, millis: &mut Vec<f64>) -> Result<f64> {
    let project = Project::new(server)?;
    let (listing, client) = timed(millis, || {
        let mut client = Client::connect(&mut project.descartes())?;
        Ok((client.list_tools()?, client))
    })?;
    let listing: Value = serde_json::from_str(&listing)?;
    ensure!(listing["result"]["tools"][0].is_object(), "the server listed no tool: {listing}");
    thread::sleep(IDLE);
    Ok(resident::bytes(client.pid())? / MIB)
}
