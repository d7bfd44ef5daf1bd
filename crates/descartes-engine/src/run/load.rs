//! Reads a run back: by replay where that still holds, and otherwise from its snapshot.

use std::sync::Arc;

use descartes_core::{Inquiry, REPLAY_VERSION, Report, Snapshot};
use descartes_repo::{Repository, Sources};
use serde::Deserialize;
use serde_json::Value;

use super::input::Input;
use super::{Kept, Run, State, Stored, View, format_1};
use crate::plan_files::PlanPaths;
use crate::store::{Header, Store};
use crate::{Error, RunId};

/// Runs of this version were stored with no digests and no snapshot.
const FIRST_VERSION: u32 = 1;

impl View {
    pub(crate) fn load(store: &Store, id: &RunId) -> Result<Self, Error> {
        Ok(Run::load(store, id)?.into_view())
    }
}

impl Run {
    pub(crate) fn load(store: &Store, id: &RunId) -> Result<Stored, Error> {
        let header = store.header(id)?.ok_or_else(|| Error::UnknownRun(id.to_string()))?;
        if header.replay_version <= REPLAY_VERSION
            && let Ok(setup) = serde_json::from_str(&header.setup)
            && let Ok(start) = Self::begin(id.clone(), setup)
        {
            let log: Vec<_> = store.entries(id, 0)?.into_iter().map(Input::from_entry).collect();
            let today = start.sources_for_format_1(store, &log)?;
            let replayed = start.replayed(&header, &log, &today);
            if let Some(run) = replayed.or_else(|| start.resumed(&header, &log, &today)) {
                return Ok(Stored::Live(Box::new(run)));
            }
        }
        let view = archived(id, header).ok_or_else(|| Error::CannotResume(id.clone()))?;
        Ok(Stored::Archived(Box::new(view)))
    }

    /// What answers the lookups that a format 1 log lacks. Any other run needs nothing.
    fn sources_for_format_1(&self, store: &Store, log: &[Option<Input>]) -> Result<Sources, Error> {
        if format_1::length(log) == 0 {
            return Ok(Sources::new(None));
        }
        // With its repository gone, a run still opens.
        let repository = self.setup.root.as_deref().and_then(|root| Repository::open(root).ok());
        let sources = Sources::new(repository).with_context(store.context(&self.id)?);
        Ok(sources.without_files(self.setup.plan_paths.files()))
    }

    /// `None` if the rules have changed since, or any reply or answer no longer meets its request.
    fn replayed(&self, header: &Header, log: &[Option<Input>], today: &Sources) -> Option<Self> {
        let is_carried_on = header.replay_version == FIRST_VERSION && header.report.is_none();
        if header.replay_version != REPLAY_VERSION && !is_carried_on {
            return None;
        }
        let resumed_at = log.iter().rposition(|input| matches!(input, Some(Input::Resumed(_))));
        let (past, rest) = log.split_at(resumed_at.unwrap_or_else(|| format_1::length(log)));
        let mut run = self.clone();
        if resumed_at.is_none() {
            run.notices = format_1::replay(&mut run.inquiry, past, today)?;
        }
        run.pass_over(past);
        rest.iter().try_for_each(|input| run.apply(input.as_ref()?).ok())?;
        Some(run)
    }

    fn resumed(&self, header: &Header, log: &[Option<Input>], today: &Sources) -> Option<Self> {
        let snapshot: Snapshot = match &header.snapshot {
            Some(snapshot) => serde_json::from_str(snapshot).ok()?,
            None if header.replay_version == FIRST_VERSION => {
                let report = serde_json::from_str(header.report.as_ref()?).ok()?;
                let mut inquiry = self.inquiry.clone();
                format_1::replay(&mut inquiry, log, today)?;
                inquiry.snapshot().with_report(report)
            }
            None => return None,
        };
        let mut run = self.clone();
        run.inquiry = Inquiry::resume(self.setup.brief.clone(), &snapshot).ok()?;
        run.pass_over(log);
        run.unlogged_start = Some(Arc::new(snapshot));
        Some(run)
    }

    /// Takes from inputs that the inquiry has no need of what they say of costs and of callers.
    fn pass_over(&mut self, inputs: &[Option<Input>]) {
        inputs.iter().flatten().for_each(|input| self.keep_books(input));
        self.position += inputs.len() as u32;
    }
}

/// A finished run that a later release wrote, or whose record is damaged, as far as its report goes.
fn archived(id: &RunId, header: Header) -> Option<View> {
    let setup: Value = serde_json::from_str(&header.setup).unwrap_or_default();
    let mut report: Report = serde_json::from_str(&header.report?).ok()?;
    report.warnings.push(
        "this is the report as it was stored: this version cannot replay the run to verify it"
            .into(),
    );
    Some(View {
        id: id.clone(),
        state: State::Finished,
        tasks: Vec::new(),
        report,
        original: setup["brief"]["text"].as_str().unwrap_or_default().to_owned(),
        root: setup["root"].as_str().map(Into::into),
        plan_paths: PlanPaths::deserialize(&setup).unwrap_or_default(),
        is_compact: setup["is_compact"] == true,
        kept: Kept::InStore,
    })
}
