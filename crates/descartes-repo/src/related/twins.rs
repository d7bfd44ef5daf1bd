//! Finds the tests that are named for a plan's files.

use std::collections::{BTreeMap, BTreeSet};

use crate::layout::Layout;
use crate::spelling::{is_source, is_test, parent, stem};

/// Each test, with the plan's file that it is named for.
pub(super) fn of<'a>(
    planned: &BTreeSet<&'a str>,
    layout: &Layout<'a>,
) -> BTreeMap<&'a str, &'a str> {
    let mut twins = BTreeMap::new();
    for &file in planned.iter().filter(|file| is_source(file) && !is_test(file)) {
        let name = stem(file);
        let is_unique = layout.with_stem(name).iter().filter(|it| is_source(it)).nth(1).is_none();
        // Rust keeps a module's tests in a folder of its name.
        if let Some(test) = layout.file(&format!("{}/tests.rs", file.trim_end_matches(".rs"))) {
            twins.insert(test.path.as_str(), file);
        }
        let endings = ["_test", ".test", ".spec", "_spec", "Test", "Tests"];
        let names = endings.iter().map(|ending| format!("{name}{ending}"));
        for test in names.chain([format!("test_{name}")]) {
            let tests = layout.with_stem(&test).iter().filter(|test| is_source(test));
            let own = tests.filter(|test| is_unique || parent(test) == parent(file));
            twins.extend(own.map(|&test| (test, file)));
        }
    }
    twins
}
