//! What one command costs.
//!
//! Linux starts a child's peak memory at its parent's. So the parent is a new copy of this program,
//! which is smaller than any command that is measured.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wait4::Wait4;

use crate::bench::resident::MIB;
use crate::process::{self, Project};

#[derive(clap::Args)]
pub(crate) struct Args {
    output: PathBuf,
    program: PathBuf,
    #[arg(allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Cost {
    /// User and system time, of all threads.
    pub(super) cpu_ms: f64,
    pub(super) peak_mib: f64,
}

impl Cost {
    /// The cost of a `descartes` command, and its result.
    pub(super) fn of(project: &Project, args: &[&str]) -> Result<(Self, Value)> {
        let (mut command, output) =
            (project.command(env::current_exe()?), project.path("../output"));
        command.arg("cost").args([&output, &project.binary]).args(args).arg("--format=json");
        let cost = serde_json::from_str(&process::output(&mut command)?)?;
        Ok((cost, serde_json::from_slice(&fs::read(output)?)?))
    }

    /// Whatever else the machine does can only add to a cost.
    pub(super) fn least(self, other: Self) -> Self {
        Self { cpu_ms: self.cpu_ms.min(other.cpu_ms), peak_mib: self.peak_mib.min(other.peak_mib) }
    }
}

/// Runs the program to a verdict, and prints its [`Cost`].
pub(crate) fn run(Args { output, program, arguments }: Args) -> Result<()> {
    let child = Command::new(program).args(arguments).stdout(File::create(output)?).spawn();
    let ended = child.context("could not start the program")?.wait4()?;
    ensure!(matches!(ended.status.code(), Some(0 | 1)), "it gave no verdict ({})", ended.status);
    let cpu_ms = (ended.rusage.utime + ended.rusage.stime).as_secs_f64() * 1000.0;
    let cost = Cost { cpu_ms, peak_mib: ended.rusage.maxrss as f64 / MIB };
    println!("{}", serde_json::to_string(&cost)?);
    Ok(())
}
