//! What the store keeps beside a run's log, so that it can be listed and found without a replay.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use descartes_core::{REPLAY_VERSION, Report};

use super::{Run, unwritable};
use crate::Error;
use crate::store::{Checkpoint, Ending, Lessons, NewRun, says_the_same};
use crate::types::fingerprint::Fingerprint;

const TITLE_CHARS: usize = 80;

impl Run {
    pub(super) fn new_header<'a>(&'a self, context: &'a str) -> Result<NewRun<'a>, Error> {
        let text = self.setup.brief.text();
        Ok(NewRun {
            setup: serde_json::to_string(&*self.setup).map_err(unwritable)?,
            root: self.setup.root.as_deref(),
            title: title(text),
            plan: Fingerprint::of_plan(text),
            context,
            checkpoint: self.checkpoint()?,
        })
    }

    pub(super) fn checkpoint(&self) -> Result<Checkpoint, Error> {
        let taken = self.inquiry.snapshot();
        let snapshot = serde_json::to_string(&taken).map_err(unwritable)?;
        let report = self.is_finished().then(|| self.completed(taken.into_report()));
        let ending = report.as_ref().map(ending).transpose()?;
        Ok(Checkpoint { replay_version: REPLAY_VERSION, snapshot, ending })
    }

    /// Only what is new is learned. So going on with an old run neither brings back what the user
    /// forgot nor overwrites what a later run learned, and recalling a finding makes it no younger.
    pub(super) fn lessons_since(&mut self, earlier: &Self) -> Lessons {
        let Some(root) = self.setup.memory().map(Path::to_owned) else { return Lessons::default() };
        let before = earlier.memos.clone().unwrap_or_else(|| Arc::new(earlier.inquiry.memos()));
        let now = self.memos.insert(Arc::new(self.inquiry.memos())).as_slice();
        let mut before: HashMap<_, _> = before.iter().map(|memo| (memo.key(), memo)).collect();
        let mut lessons = Lessons { root, ..Lessons::default() };
        for memo in now {
            match before.get(memo.key()) {
                Some(old) if *old == memo => {}
                Some(old) if says_the_same(old, memo) => lessons.amended.push(memo.clone()),
                _ if memo.is_recalled() => lessons.amended.push(memo.clone()),
                _ => lessons.learned.push(memo.clone()),
            }
        }
        for memo in now {
            before.remove(memo.key());
        }
        lessons.withdrawn = before.into_keys().map(String::from).collect();
        lessons
    }
}

fn ending(report: &Report) -> Result<Ending, Error> {
    Ok(Ending {
        report: serde_json::to_string(report).map_err(unwritable)?,
        plan: Fingerprint::of_plan(&report.plan),
        proceed: report.verdict().proceed,
        open_doubts: report.open_doubts.try_into().unwrap_or(u32::MAX),
    })
}

fn title(plan: &str) -> String {
    let mut lines = descartes_plan::lines(plan).filter(|it| !it.is_boundary).map(|it| it.text);
    let line = lines.find(|line| line.chars().any(char::is_alphanumeric));
    let line = line.unwrap_or_default().trim_start_matches(['\u{feff}', '#', ' ', '\t']);
    line.trim_end().chars().take(TITLE_CHARS).collect()
}
