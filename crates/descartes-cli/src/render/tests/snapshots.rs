//! What each format looks like. After a deliberate change, `INSTA_UPDATE=always` rewrites these.

use std::time::Duration;

use descartes_core::DoubtId;
use insta::assert_snapshot;

use super::{digest, sample, unstyled};
use crate::render::terminal::frame::Frame;
use crate::render::{html, markdown, terminal};

#[test]
fn text() {
    assert_snapshot!(unstyled(&terminal::report(&digest(&sample()), 80)));
}

#[test]
fn one_doubt_in_colour() {
    assert_snapshot!(terminal::doubt(&digest(&sample()), DoubtId(1), 80).replace('\u{1b}', "␛"));
}

#[test]
fn live() {
    let (report, elapsed) = (&sample(), Duration::from_secs(3));
    let frame = Frame { report, activity: "weighing the evidence", elapsed, revealed: 6 };
    assert_snapshot!(unstyled(&frame.draw(79, 23)));
    assert_snapshot!("live_in_a_small_window", unstyled(&frame.draw(30, 6)));
}

#[test]
fn markdown() {
    assert_snapshot!(markdown::report(&digest(&sample())));
}

#[test]
fn html() {
    let page = html::page(&digest(&sample())).unwrap();
    // The style sheet and the script are files of their own, which the browser tests run.
    let (start, end) = (page.find("<body>").unwrap(), page.find("<script>").unwrap());
    assert_snapshot!(page[start..end]);
}
