//! What a pull request shows before its first fold, which stays within 30 lines.

use descartes_core::{Report, Status};

use super::blocks::{Blocks, folded_list, list};
use super::escape::prose;
use crate::render::coverage;

/// The most lines that one list may fill.
const LIST_LINES: usize = 4;

/// The blocks in view, and the folds that hold the rest of their lists.
#[derive(Default)]
pub(super) struct Opening {
    shown: Blocks,
    folds: Blocks,
}

impl Opening {
    pub(super) fn line(&mut self, line: impl Into<String>) {
        self.shown.push(line.into());
    }

    /// A list under `title`, which is the program's own text.
    pub(super) fn list(&mut self, title: &str, items: Vec<String>) {
        let mut shown = items.clone();
        if items.len() > LIST_LINES {
            shown.truncate(LIST_LINES - 1);
            shown.push(format!("and {} more, below", items.len() - shown.len()));
            folded_list(&mut self.folds, title, items);
        }
        self.shown.extend(list(shown.into_iter()).map(|list| format!("**{title}**\n{list}")));
    }

    /// The decisions and the accepted risks.
    pub(super) fn answers(&mut self, report: &Report) {
        let answered = report.doubt_log.iter().filter(|entry| entry.status == Status::Answered);
        let (mut decisions, mut risks) = (Vec::new(), Vec::new());
        for entry in answered {
            let (list, words) = match entry.accepted_risk() {
                Some(reason) => (&mut risks, reason),
                None => (&mut decisions, &*entry.resolution),
            };
            list.push(format!("{} → {}", prose(&entry.doubt), prose(words)));
        }
        self.list("Decisions", decisions);
        self.list(crate::render::audited::RISKS, risks);
    }

    pub(super) fn coverage(&mut self, report: &Report) {
        let lists = coverage::checklists(&report.coverage);
        let shares = lists.iter().map(|list| format!("{}: {}.", list.title, list.share));
        let shortfall = report.coverage.shortfall().map(|shortfall| format!("**{shortfall}**"));
        self.shown.extend(shortfall.or(shares.reduce(|all, share| format!("{all} {share}"))));
    }

    pub(super) fn into_blocks(self) -> Blocks {
        [self.shown, self.folds].concat()
    }
}
