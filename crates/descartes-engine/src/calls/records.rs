//! `export`, and a record in place of a run.

use std::path::Path;

use crate::outcome::Call;
use crate::plan_files::PlanPaths;
use crate::record::is_verifiable_in_record;
use crate::run::{Kept, Run, Stored, View};
use crate::services::Services;
use crate::types::caller::Reach;
use crate::workspace::Workspace;
use crate::{Descartes, Error, Outcome, Record, RunId, State};

use descartes_core::Memo;

const EDITED: &str =
    "The record was edited after it was exported: restore it, or export the run again.";
const ELSEWHERE: &str =
    "The record was made in another repository, whose history this one does not share.";
const UNTIED: &str =
    "Nothing ties the record to this repository: no commit, no receipt and no plan file.";

impl Descartes {
    /// The record of a finished run, approved or not.
    ///
    /// # Errors
    /// An unknown or unfinished run, or a store that cannot be used.
    pub async fn export(&self, run_id: &RunId) -> Result<Record, Error> {
        let id = run_id.clone();
        self.blocking(move |services| {
            let Stored::Live(run) = Run::load(&services.store, &id)? else {
                return Err(Error::CannotResume(id));
            };
            if !run.is_finished() {
                return Err(Error::unfinished(&id));
            }
            let (root, commit) = (run.setup().root.as_deref(), run.setup().commit.as_deref());
            let first_commit = root
                .zip(commit)
                .and_then(|(root, commit)| services.repository(root).ok()?.first_commit(commit));
            Ok(Record::of(&run, first_commit, services.settings.user_home.as_deref())?)
        })
        .await
    }

    /// A record as [`inspect`](Self::inspect) gives a run, with no store. Its verdict rests on its
    /// receipts as they hold in `root`, for which `None` is `DESCARTES_ROOT`.
    ///
    /// # Errors
    /// No repository to hold it against.
    pub async fn open_record(&self, record: Record, root: Option<&Path>) -> Result<Outcome, Error> {
        let root = root.map(Path::to_path_buf);
        self.blocking(move |services| {
            Outcome::new(services, Call::Report, view_in(services, record, root.as_deref())?)
        })
        .await
    }

    /// Remembers a record's decisions for `root`, as relayed, and returns how many were new. A
    /// question that the user has answered here keeps their answer.
    ///
    /// # Errors
    /// A record that was edited or made in another repository, or a store that cannot be used.
    pub async fn import(&self, record: Record, root: Option<&Path>) -> Result<usize, Error> {
        let root = root.map(Path::to_path_buf);
        self.blocking(move |services| {
            let Services { settings, mask, store, .. } = services;
            let root = Workspace::required(settings, root.as_deref(), &Reach::Anywhere)?.root;
            if let Some(why) =
                objections(services, &record, &root)?.iter().find(|it| **it != UNTIED)
            {
                return Err(Error::invalid("record", format!("nothing was imported. {why}")));
            }
            let decisions = mask.keys_within(record.decisions);
            let decisions = decisions.map_err(|cause| Error::invalid("record", cause))?;
            let decisions = Vec::from_iter(decisions.into_iter().filter_map(Memo::relayed));
            Ok(store.adopt(&store.memory_of(&root)?, &record.run_id, &decisions)?)
        })
        .await
    }
}

/// The record as a run on `root`, or else on the usual root.
pub(super) fn view_in(
    services: &Services,
    record: Record,
    root: Option<&Path>,
) -> Result<View, Error> {
    let Workspace { root, added } =
        Workspace::required(&services.settings, root, &Reach::Anywhere)?;
    let objections = objections(services, &record, &root)?;
    let files: Vec<_> = record.plan_files.iter().map(|file| root.join(file)).collect();
    let folders = record.plan_folders.iter().map(|folder| root.join(folder)).collect();
    let plan_paths = match &files[..] {
        [single] => PlanPaths { single: Some(single.clone()), joined: Vec::new(), folders },
        _ => PlanPaths { single: None, joined: files, folders },
    };
    Ok(View {
        id: record.run_id,
        state: State::Finished,
        tasks: Vec::new(),
        report: record.report,
        original: record.original,
        root: Some(root),
        plan_paths,
        is_compact: false,
        kept: Kept::InRecord { objections, added },
    })
}

/// What stands against a record here, whatever its receipts show.
fn objections(
    services: &Services,
    record: &Record,
    root: &Path,
) -> Result<Vec<&'static str>, Error> {
    let repository = services.repository(root)?;
    let is_own = record.first_commit.as_ref().and_then(|commit| repository.has_commit(commit));
    let is_tied = || {
        record.plan_files.iter().any(|file| root.join(file).is_file())
            || record.report.receipts().any(is_verifiable_in_record)
    };
    let place = match is_own {
        Some(false) => Some(ELSEWHERE),
        None if !is_tied() => Some(UNTIED),
        _ => None,
    };
    Ok(record.is_edited.then_some(EDITED).into_iter().chain(place).collect())
}
