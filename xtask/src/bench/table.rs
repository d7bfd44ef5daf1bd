//! What a suite returns: figures, some with targets.

use std::fmt;
use std::ops::{Bound, RangeBounds};

use serde::Serialize;

/// Figures that share a method.
#[derive(Serialize)]
pub(super) struct Table {
    pub(super) title: String,
    /// How the figures were taken, in a sentence.
    pub(super) method: String,
    pub(super) figures: Vec<Figure>,
}

#[derive(Serialize)]
pub(super) struct Figure {
    name: String,
    value: f64,
    unit: &'static str,
    /// Whether the machine's speed and load leave the value alone, so that a miss is a failure.
    deterministic: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<Target>,
}

#[derive(Serialize)]
struct Target {
    wanted: String,
    met: bool,
}

impl Figure {
    /// A count or a size. Missing its target fails the run.
    pub(super) fn counted(name: impl Into<String>, value: f64, unit: &'static str) -> Self {
        Self { name: name.into(), value, unit, deterministic: true, target: None }
    }

    /// A timing. Missing its target is shown, but may be the machine's fault and fails nothing.
    pub(super) fn timed(name: impl Into<String>, value: f64, unit: &'static str) -> Self {
        Self { deterministic: false, ..Self::counted(name, value, unit) }
    }

    /// Sets the range in which the value should lie, such as `..=25.0` or `75.0..`.
    pub(super) fn target(self, range: impl RangeBounds<f64>) -> Self {
        let describe = |bound: Bound<&f64>, included: &str, excluded: &str| match bound {
            Bound::Included(limit) => Some(format!("{included} {limit}")),
            Bound::Excluded(limit) => Some(format!("{excluded} {limit}")),
            Bound::Unbounded => None,
        };
        let low = describe(range.start_bound(), "at least", "over");
        let high = describe(range.end_bound(), "at most", "under");
        let wanted = low.into_iter().chain(high).collect::<Vec<_>>().join(" and ");
        Self { target: Some(Target { wanted, met: range.contains(&self.value) }), ..self }
    }
}

impl Table {
    /// The deterministic figures that missed their targets, in words.
    pub(super) fn failures(&self) -> impl Iterator<Item = String> {
        self.figures.iter().filter(|figure| figure.deterministic).filter_map(|figure| {
            let Figure { name, value, unit, target, .. } = figure;
            let Target { wanted, .. } = target.as_ref().filter(|target| !target.met)?;
            Some(format!("{}: {name} is {value} {unit}, and should be {wanted}", self.title))
        })
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}\n", self.title, self.method)?;
        let width = self.figures.iter().map(|figure| figure.name.len()).max().unwrap_or(0);
        for Figure { name, value, unit, target, .. } in &self.figures {
            let rounded = (value * 100.0).round() / 100.0;
            let outcome = target.as_ref().map_or_else(String::new, |Target { wanted, met }| {
                format!("{} ({wanted})", if *met { "met" } else { "MISSED" })
            });
            writeln!(
                f,
                "{}",
                format!("  {name:width$} {rounded:>10} {unit:6} {outcome}").trim_end()
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_deterministic_miss_is_a_failure() {
        let figures = vec![
            Figure::counted("on the limit", 8.0, "calls").target(..=8.0),
            Figure::counted("recall", 70.0, "%").target(75.0..),
            Figure::counted("untargeted", 1.0, "KB"),
            Figure::timed("slow", 30.0, "ms").target(..=25.0),
        ];
        let table = Table { title: "T".into(), method: String::new(), figures };
        let failures: Vec<_> = table.failures().collect();
        assert_eq!(failures, ["T: recall is 70 %, and should be at least 75"]);
        assert_eq!(table.to_string().matches("MISSED").count(), 2);
    }
}
