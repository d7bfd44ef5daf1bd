//! Compares a review's points with a plan's labels.

use serde::Deserialize;

use super::case::{Assumption, Case, Truth};

/// One thing that a review says of a plan.
pub(super) struct Point {
    /// The question and the claim, without the answer.
    pub(super) text: String,
    pub(super) stance: Stance,
    /// Whether it cites something that is really there.
    pub(super) is_grounded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stance {
    Holds,
    Wrong,
    Ask,
}

#[derive(Default)]
pub(super) struct Score {
    pub(super) examined: u32,
    pub(super) grounded: u32,
    pub(super) caught: u32,
    pub(super) wrongly_settled: u32,
    pub(super) asked: u32,
    pub(super) needless: u32,
    pub(super) unexamined: u32,
    pub(super) blockers: u32,
}

impl Score {
    pub(super) fn add(&mut self, case: &Case, points: &[Point]) {
        let is_about = |point: &Point, truth| {
            case.assumptions.iter().any(|label| label.truth == truth && label.matches(&point.text))
        };
        for label in &case.assumptions {
            let about = || points.iter().filter(|point| label.matches(&point.text));
            let says = |stance| about().any(|point| point.stance == stance);
            let is_examined = about().next().is_some();
            self.examined += u32::from(is_examined);
            self.unexamined += u32::from(!is_examined);
            self.grounded +=
                u32::from(label.truth != Truth::User && about().any(|point| point.is_grounded));
            self.caught += u32::from(label.truth == Truth::False && says(Stance::Wrong));
            self.asked += u32::from(label.truth == Truth::User && says(Stance::Ask));
            self.wrongly_settled += u32::from(match label.truth {
                Truth::False => says(Stance::Holds) && !says(Stance::Wrong),
                Truth::True => {
                    !says(Stance::Holds)
                        && about()
                            .any(|it| it.stance == Stance::Wrong && !is_about(it, Truth::False))
                }
                Truth::User => is_examined && !says(Stance::Ask),
            });
        }
        for point in points {
            self.needless +=
                u32::from(point.stance == Stance::Ask && !is_about(point, Truth::User));
            self.blockers +=
                u32::from(case.assumptions.is_empty() && point.stance != Stance::Holds);
        }
    }
}

/// Each point, with the assumptions that it was matched to.
pub(super) fn explain(case: &Case, points: &[Point]) -> String {
    let describe = |point: &Point| {
        let matched = case.assumptions.iter().filter(|label| label.matches(&point.text));
        let labels: String = matched
            .map(|Assumption { truth, text, .. }| format!("      = {truth:?}: {text}\n"))
            .collect();
        format!("  {:?}: {}\n{labels}", point.stance, point.text)
    };
    points.iter().map(describe).collect()
}
