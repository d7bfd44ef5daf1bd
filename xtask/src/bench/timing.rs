//! Taking times.

use std::time::Instant;

use anyhow::Result;

/// Does `work`, and adds the milliseconds that it took to `millis`.
pub(super) fn timed<T>(millis: &mut Vec<f64>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    let value = work()?;
    millis.push(start.elapsed().as_secs_f64() * 1000.0);
    Ok(value)
}

/// 0 if there are none.
pub(super) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

pub(super) fn highest(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}
