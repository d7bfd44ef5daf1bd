//! One picture of a run in progress. It always fits the window, since what has scrolled off the
//! top cannot be drawn over.

use std::time::Duration;

use descartes_core::{DoubtNode, LogEntry, Report, Status};

use super::parts;
use crate::render::digest;
use crate::render::mark::Mark;
use crate::render::page::{CYAN, DIM, PLAIN, Page, paint};

/// How long each picture is shown.
pub(in crate::render) const TICK: Duration = Duration::from_millis(80);
const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];
const MOST_KNOWN: usize = 8;

pub(in crate::render) struct Frame<'a> {
    pub(in crate::render) report: &'a Report,
    pub(in crate::render) activity: &'a str,
    pub(in crate::render) elapsed: Duration,
    /// How many doubts have appeared so far, oldest first.
    pub(in crate::render) revealed: usize,
}

impl Frame<'_> {
    /// At most `height` lines, none wider than `width`.
    pub(in crate::render) fn draw(&self, width: usize, height: usize) -> String {
        let mut page = Page::new(width);
        let (doubts, known) = (self.doubts(), &self.report.knowledge_base);
        // The status line and its gap come first, then the tree, and the knowledge base is last.
        let room = height.saturating_sub(2);
        let known_rows = known.len().min(MOST_KNOWN).min(room.saturating_sub(doubts.len() + 2));
        let hidden = if doubts.len() > room { doubts.len() + 1 - room.max(1) } else { 0 };

        if room > 0 {
            if hidden > 0 {
                page.clipped("  ", DIM, &format!("… {hidden} more above"));
            }
            for entry in &doubts[hidden..] {
                let (sign, style) = match entry.status {
                    Status::Unknown => (paint(DIM, "·"), DIM),
                    status => (parts::sign(Mark::of(status)), PLAIN),
                };
                page.clipped(&parts::twig(entry, &sign), style, &entry.doubt);
            }
        }
        if known_rows > 0 {
            page.gap();
            page.clipped("", DIM, &format!("Knowledge base: {}", known.len()));
            for (lead, text) in known[known.len() - known_rows..].iter().map(parts::known) {
                page.clipped(&lead, PLAIN, text);
            }
        }
        page.gap();
        let turn = (self.elapsed.as_millis() / TICK.as_millis()) as usize % SPINNER.len();
        let status = format!("{} · {} s", self.activity, self.elapsed.as_secs());
        page.clipped(&format!("{} ", paint(CYAN, SPINNER[turn])), PLAIN, &status);

        // A lead alone can be wider than a very narrow window.
        let fit = |line| format!("{}\n", console::truncate_str(line, width, ""));
        String::from(page).lines().map(fit).collect()
    }

    fn doubts(&self) -> Vec<&LogEntry> {
        fn walk<'a>(nodes: &'a [DoubtNode], rows: &mut Vec<&'a LogEntry>) {
            for node in nodes {
                rows.push(&node.entry);
                walk(&node.children, rows);
            }
        }
        let mut rows = Vec::new();
        walk(&self.report.doubt_tree, &mut rows);
        let newest = self.report.doubt_log.iter().take(self.revealed).next_back().map(|it| it.id);
        // The stock questions that stand in until a model has answered are no progress.
        let is_stock = |entry: &LogEntry| digest::is_floor(self.report) && entry.status.is_open();
        rows.retain(|entry| Some(entry.id) <= newest && !is_stock(entry));
        rows
    }
}
