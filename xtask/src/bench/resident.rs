//! A process's resident memory, as Linux reports it.

use std::fs;

use anyhow::{Context, Result};

pub(super) const MIB: f64 = 1024.0 * 1024.0;

pub(super) fn bytes(pid: u32) -> Result<f64> {
    status_bytes(pid, "VmRSS:")
}

pub(super) fn peak_bytes(pid: u32) -> Result<f64> {
    status_bytes(pid, "VmHWM:")
}

fn status_bytes(pid: u32, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))
        .context("this suite reads memory from /proc, so it needs Linux")?;
    let kib = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
    Ok(kib.with_context(|| format!("/proc gave no `{field}`"))?.trim().parse::<f64>()? * 1024.0)
}
