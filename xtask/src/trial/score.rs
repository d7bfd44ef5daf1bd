//! Adds up a judge's labels.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::text::json_lines;

#[derive(Deserialize)]
struct Case {
    path: String,
    /// In the order in which they are printed.
    ways: Vec<Way>,
    problems: Vec<Problem>,
}

/// A way of reviewing, and what it cost on one case.
#[derive(Deserialize)]
struct Way {
    name: String,
    calls: usize,
    /// Those that the readers were shown, and those that they wrote.
    characters: usize,
}

/// What one or several findings say.
#[derive(Deserialize)]
struct Problem {
    label: Label,
    #[serde(default)]
    found_by: BTreeSet<String>,
    /// The ways whose corrected plan has it.
    #[serde(default)]
    left_in: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Label {
    /// Built as written, the plan gives a compile error, a failing test, or a bug that users would meet.
    Breaks,
    /// The same, but a correction brought it in.
    Introduced,
    Lesser,
    False,
}

pub(super) fn run(labels: &Path) -> Result<()> {
    print!("{}", table(&json_lines(labels)?)?);
    Ok(())
}

fn table(cases: &[Case]) -> Result<String> {
    let names = |case: &Case| Vec::from_iter(case.ways.iter().map(|way| way.name.clone()));
    let ways = cases.first().map(names).unwrap_or_default();
    ensure!(!ways.is_empty(), "there are no labels");
    for case in cases {
        let mut named = case.problems.iter().flat_map(|it| it.found_by.union(&it.left_in));
        let is_comparable = names(case) == ways && named.all(|way| ways.contains(way));
        ensure!(is_comparable, "{} must have just these ways: {}", case.path, ways.join(", "));
    }
    let count = |is_counted: &dyn Fn(&Problem) -> bool| {
        cases.iter().flat_map(|it| &it.problems).filter(|it| is_counted(it)).count()
    };
    let mut table = format!(
        "| way | breaking errors found, of {} | false findings | breaking errors left | of those, its own | calls | characters |\n|---|--:|--:|--:|--:|--:|--:|\n",
        count(&|it| it.label == Label::Breaks)
    );
    for (index, way) in ways.iter().enumerate() {
        let [found, wrong] = [Label::Breaks, Label::False]
            .map(|label| count(&|it| it.label == label && it.found_by.contains(way)));
        let [missed, made] = [Label::Breaks, Label::Introduced]
            .map(|label| count(&|it| it.label == label && it.left_in.contains(way)));
        let cost =
            |of: fn(&Way) -> usize| cases.iter().map(|case| of(&case.ways[index])).sum::<usize>();
        let (calls, characters) = (cost(|it| it.calls), cost(|it| it.characters));
        table += &format!(
            "| {way} | {found} | {wrong} | {} | {made} | {calls} | {characters} |\n",
            missed + made
        );
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn case(finder: &str) -> Case {
        let ways = ["a", "b"].map(|name| json!({"name": name, "calls": 2, "characters": 10}));
        let problems = json!([
            {"label": "breaks", "found_by": [finder], "left_in": ["b"]},
            {"label": "introduced", "left_in": ["b"]},
            {"label": "lesser", "found_by": ["a"], "left_in": ["a"]},
            {"label": "false", "found_by": ["b"]},
        ]);
        serde_json::from_value(json!({"path": "plan.md", "ways": ways, "problems": problems}))
            .unwrap()
    }

    #[test]
    fn only_what_breaks_counts_as_found_or_left() {
        let table = table(&[case("a"), case("a")]).unwrap();
        assert!(table.contains("found, of 2 |"), "{table}");
        assert!(
            table.ends_with("| a | 2 | 0 | 0 | 0 | 4 | 20 |\n| b | 0 | 2 | 4 | 2 | 4 | 20 |\n"),
            "{table}"
        );
    }

    #[test]
    fn a_misspelt_way_is_refused() {
        assert!(table(&[case("c")]).is_err());
    }
}
