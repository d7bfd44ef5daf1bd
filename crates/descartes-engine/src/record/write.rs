//! Makes a run's record. The same run always gives the same bytes.

use std::path::{Path, PathBuf};

use descartes_core::{AppliedEdit, Memo, without_marked_block};
use descartes_repo::RECORD_KEY;
use serde_json::{Value, json};

use super::local_paths::LocalPaths;
use super::{CHECKSUM, FORMAT, Record, checksum};
use crate::RecordError;
use crate::plan_files::{self, slashed};
use crate::run::Run;

impl Record {
    /// It leaves out what follows from the rest, and what tells of the machine: warnings and costs.
    pub(crate) fn of(
        run: &Run,
        first_commit: Option<String>,
        user_home: Option<&Path>,
    ) -> Result<Self, RecordError> {
        let (setup, mut report) = (run.setup(), run.report());
        let local = LocalPaths::new(setup.root.as_deref(), &setup.added, user_home);
        let from_root =
            |file: &PathBuf| Some(slashed(file.strip_prefix(setup.root.as_ref()?).ok()?));
        let plan_files: Option<Vec<_>> = setup.plan_paths.files().iter().map(from_root).collect();
        let (plan_files, mut original) =
            (plan_files.unwrap_or_default(), setup.brief.text().to_owned());
        // A plan that is in the repository has to stay the same as its file.
        if plan_files.is_empty() {
            let edits =
                report.edits.iter_mut().flat_map(|edit| [&mut edit.find, &mut edit.replace]);
            edits
                .chain([&mut report.plan, &mut original])
                .for_each(|text| *text = local.shorten(text));
        }

        let mut record = json!({
            RECORD_KEY: FORMAT,
            "run_id": run.id(),
            "commit": report.commit,
            "first_commit": first_commit,
            "plan_files": plan_files,
            "plan_folders": Vec::from_iter(setup.plan_paths.folders.iter().filter_map(from_root)),
            "engine": report.engine,
            "note": report.note,
            "converged": report.converged,
            "stop": report.stop,
            "passes_used": report.passes_used,
            "plan": null,
            "edits": placed(&report.edits, &original),
            "decisions": Vec::from_iter(run.decision_memos().iter().map(without_key)),
            "questions": report.questions,
            "needs_user": report.needs_user,
            "unexamined": report.unexamined,
            "deferred": report.deferred,
            "doubt_tree": report.doubt_tree,
            "coverage": report.coverage,
            "notes": report.notes,
            "pruned": report.pruned,
        });
        local.shorten_within(&mut record);
        record["plan"] = report.plan.split('\n').collect();
        record[CHECKSUM] = checksum(&record).into();
        format!("{record:#}").parse()
    }
}

/// Each edit with the byte at which it was made, so that the plan need not be kept twice.
fn placed(edits: &[AppliedEdit], original: &str) -> Vec<Value> {
    let mut plan = without_marked_block(original);
    let place = |edit: &AppliedEdit| {
        let mut placed = json!(edit);
        placed["at"] =
            json!(if edit.find.is_empty() { Some(plan.len()) } else { plan.find(&edit.find) });
        plan_files::apply(edit, &mut plan);
        placed
    };
    edits.iter().map(place).collect()
}

/// A key follows from its question, so one that is read would only have to be checked.
fn without_key(memo: &Memo) -> Value {
    let mut json = json!(memo);
    json.as_object_mut().map(|fields| fields.shift_remove("key"));
    json
}
