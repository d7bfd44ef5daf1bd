//! Text fits its window, and the diff points at the right lines.

use std::time::Duration;

use descartes_core::AppliedEdit;
use serde_json::json;
use textwrap::core::display_width;

use super::{digest, sample, sample_with, unstyled};
use crate::render::terminal::frame::Frame;
use crate::render::{change, terminal};

const UNSPACED: &str =
    "缓存条目在一小时后过期而且每个工作进程都会在启动时读取这个设置所以只需要改一处";

#[test]
fn a_live_frame_never_outgrows_its_window() {
    let report = &sample_with(|text| text.push_str(&format!("\n\t{UNSPACED}")));
    let frame = Frame { report, activity: UNSPACED, elapsed: Duration::ZERO, revealed: usize::MAX };
    for (width, height) in (1..90).step_by(4).flat_map(|w| (1..16).map(move |h| (w, h))) {
        let picture = unstyled(&frame.draw(width, height));
        assert!((1..=height).contains(&picture.lines().count()), "{height} rows:\n{picture}");
        assert!(picture.lines().all(|line| display_width(line) <= width), "{width}:\n{picture}");
    }
}

#[test]
fn a_report_fits_80_columns_in_any_script() {
    // Paths and URLs stay whole, so only the sentences grow.
    let report = sample_with(|text| text.extend(text.contains(' ').then(|| UNSPACED.repeat(2))));
    let text = unstyled(&terminal::report(&digest(&report), 80));
    assert!(text.contains("缓存") && text.lines().all(|line| display_width(line) <= 80), "{text}");
}

#[test]
fn open_doubts_that_are_not_asked_are_still_counted() {
    let mut report = sample();
    report.questions.clear();
    assert!(digest(&report).obstacles().iter().any(|it| it.ends_with("not asked yet: 2 of 2.")));
}

/// Each change as its line, and then its removed and added lines.
fn changes(plan: &str, edits: &[(&str, &str)]) -> Vec<(Option<usize>, String)> {
    let edit = |(find, replace): &_| json!({"find": find, "replace": replace, "because": []});
    let edits: Vec<AppliedEdit> = serde_json::from_value(edits.iter().map(edit).collect()).unwrap();
    let shown = |it: &change::Change| {
        let removed = it.removed.iter().map(|line| format!("-{}", change::text(line)));
        let added = it.added.iter().map(|line| format!("+{}", change::text(line)));
        (it.line, removed.chain(added).collect::<Vec<_>>().join("|"))
    };
    change::all(plan, &edits).iter().map(shown).collect()
}

#[test]
fn a_change_is_whole_lines_at_its_place_in_the_revised_plan() {
    let edits = [("three", "3"), ("a one\r\n", ""), ("absent", "new"), ("", "last")];
    assert_eq!(
        changes("a one\r\nb two\r\nc three é\r\n", &edits),
        [
            (Some(2), "-c three é|+c 3 é".into()),
            (Some(1), "-a one".into()),
            (None, "-absent|+new".into()),
            (None, "+last".into()),
        ]
    );
}
