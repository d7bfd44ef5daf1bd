//! How a plan is divided, however it was written or saved.

use descartes_plan::{MOST_PARTS, parts, sentence_around};

/// The parts' titles, once it is seen that together they are the plan.
#[track_caller]
fn titles(plan: &str) -> Vec<String> {
    let parts = parts(plan);
    assert_eq!(String::from_iter(parts.iter().map(|part| &plan[part.range.clone()])), plan);
    parts.into_iter().map(|part| part.title).collect()
}

#[test]
fn two_sections_make_the_parts_and_a_title_is_no_section() {
    assert_eq!(titles("# T\n\n## A\n- a\n- b\n## B\n"), ["T", "A", "B"]);
    assert_eq!(titles("# A\n- a\n# B\n- b\n"), ["A", "B"]);
    assert_eq!(titles("# T\n\n## Steps\n- [ ] **a**\n  - inner\n- b\n"), ["T", "a", "b"]);
    assert_eq!(titles("- [x] a\n- [X] b\n"), ["a", "b"]);
    assert_eq!(titles("Just do it."), ["Just do it."]);
}

#[test]
fn only_real_headings_count() {
    assert_eq!(titles("A\n---\n```sh\n# not one\n```\n\nB\n---\n"), ["A", "B"]);
    assert_eq!(titles("---\ntitle: x\n---\n\n## A\n\n## B\n"), ["title: x", "A", "B"]);
    assert_eq!(titles("\u{feff}## Ä\r\n\r\n## 乙\r\n"), ["Ä", "乙"]);
    assert_eq!(titles("## A\r\ra\r\r## B\rb\r"), ["A", "B"]);
}

#[test]
fn the_smallest_neighbours_are_merged_first() {
    let long = format!("## Long\n{}\n", "word ".repeat(500));
    for count in [MOST_PARTS, 5000] {
        let parts = parts(&format!("{}{long}", "## Short\n".repeat(count)));
        assert_eq!((parts.len(), parts.iter().map(|it| it.pieces).sum()), (MOST_PARTS, count + 1));
    }
    assert_eq!(titles(&format!("{}{long}", "## Short\n".repeat(60))).pop().unwrap(), "Long");
}

#[test]
fn a_sentence_runs_over_wrapped_lines_and_ends_with_its_step() {
    let plan = "1. Wait. It lives\n   for an hour. Go on\n2. Next one\n";
    let around = |words: &str| {
        let start = plan.find(words).unwrap();
        &plan[sentence_around(plan, start..start + words.len())]
    };
    assert_eq!(
        [around("lives"), around("Go"), around("one")],
        ["It lives\n   for an hour.", "Go on", "Next one"]
    );
}
