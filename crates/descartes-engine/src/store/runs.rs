//! Finding, listing and deleting runs.

use std::path::{Path, PathBuf};

use rusqlite::TransactionBehavior::Immediate;
use rusqlite::{Connection, Row};
use serde::Serialize;

use super::error::Fault;
use super::{DAY, Store, StoreError, root_key};
use crate::RunId;
use crate::types::fingerprint::Fingerprint;

/// A run that has not changed for this many days is deleted when another starts. What it added to
/// its repository's memory stays.
pub const RUN_DAYS: u32 = 90;

/// One line of the history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RunSummary {
    /// The run.
    pub run_id: RunId,
    /// The first line of its plan or task. This is outside text.
    pub title: String,
    /// Its repository, if it had one.
    pub root: Option<PathBuf>,
    /// When it began, in UTC, as in `2026-01-31T09:30:00Z`.
    pub started: String,
    /// When it last changed, in the same form.
    pub updated: String,
    /// Whether it waits for neither a model nor the evidence.
    pub finished: bool,
    /// What [`Descartes::verdict`](crate::Descartes::verdict) says of it today.
    pub proceed: bool,
    /// Whether it approved its plan, and that no longer holds.
    pub stale: bool,
    /// How many doubts it left open; `None` until it is finished.
    pub open_doubts: Option<u32>,
}

/// Starting a run stays quick, however many are due.
const MOST_CLEARED_AT_ONCE: u32 = 50;

const SUMMARY: &str = "
    SELECT id, root, title, strftime('%FT%TZ', created, 'unixepoch'),
           strftime('%FT%TZ', updated, 'unixepoch'), proceed, open_doubts
    FROM runs";

impl Store {
    /// The folders that were added to a run's workspace.
    pub(crate) fn added_folders(&self, run: &RunId) -> Result<Vec<PathBuf>, StoreError> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT value FROM runs, json_each(setup, '$.added') WHERE runs.id = ? AND json_valid(setup)",
            )?;
            let rows = query.query_map([run.as_str()], |row| row.get::<_, String>(0))?;
            Ok(rows.map(|row| row.map(PathBuf::from)).collect::<Result<_, _>>()?)
        })
    }

    /// The runs on `root`, newest first. `None` gives those that had no repository.
    pub(crate) fn runs_on(&self, root: Option<&Path>) -> Result<Vec<RunSummary>, StoreError> {
        self.read(|db| summaries(db, "WHERE root IS ?", [root.map(root_key)]))
    }

    pub(crate) fn all_runs(&self) -> Result<Vec<RunSummary>, StoreError> {
        self.read(|db| summaries(db, "", []))
    }

    /// The runs that were given this plan or arrived at it, newest first.
    pub(crate) fn runs_of(&self, plan: Fingerprint) -> Result<Vec<RunSummary>, StoreError> {
        self.read(|db| summaries(db, "WHERE given_plan = ?1 OR final_plan = ?1", [plan.0]))
    }

    /// Deletes all of `runs`. If one is not there, it deletes none and returns that one.
    pub(crate) fn delete_runs<'a>(
        &self,
        runs: &'a [RunId],
    ) -> Result<Option<&'a RunId>, StoreError> {
        if self.is_absent() {
            return Ok(runs.first());
        }
        self.transact(Immediate, |db| {
            for run in runs {
                if !exists(db, run)? {
                    return Ok(Some(run));
                }
            }
            for run in runs {
                db.prepare_cached("DELETE FROM runs WHERE id = ?")?.execute([run.as_str()])?;
            }
            drop_unused_texts(db)?;
            Ok(None)
        })
    }
}

pub(super) fn exists(db: &Connection, run: &RunId) -> Result<bool, Fault> {
    Ok(db.prepare_cached("SELECT 1 FROM runs WHERE id = ?")?.exists([run.as_str()])?)
}

/// Deletes runs that have not changed for [`RUN_DAYS`].
pub(super) fn clear_old(db: &Connection) -> Result<(), Fault> {
    let cleared = db.execute(
        "DELETE FROM runs WHERE id IN
         (SELECT id FROM runs WHERE updated < unixepoch() - ? ORDER BY updated LIMIT ?)",
        (RUN_DAYS * DAY, MOST_CLEARED_AT_ONCE),
    )?;
    if cleared > 0 { drop_unused_texts(db) } else { Ok(()) }
}

fn drop_unused_texts(db: &Connection) -> Result<(), Fault> {
    Ok(db.execute_batch(
        "DELETE FROM texts
         WHERE NOT EXISTS (SELECT 1 FROM runs WHERE context = texts.id)
           AND NOT EXISTS (SELECT 1 FROM inputs WHERE text = texts.id)",
    )?)
}

fn summaries(
    db: &Connection,
    condition: &str,
    values: impl rusqlite::Params,
) -> Result<Vec<RunSummary>, Fault> {
    let mut query = db.prepare(&format!("{SUMMARY} {condition} ORDER BY rowid DESC"))?;
    query.query_and_then(values, summary)?.collect()
}

fn summary(row: &Row) -> Result<RunSummary, Fault> {
    let proceed: Option<bool> = row.get(5)?;
    Ok(RunSummary {
        run_id: run_id(row, 0)?,
        root: row.get::<_, Option<String>>(1)?.map(Into::into),
        title: row.get(2)?,
        started: row.get(3)?,
        updated: row.get(4)?,
        finished: proceed.is_some(),
        proceed: proceed.unwrap_or(false),
        stale: false,
        open_doubts: row.get(6)?,
    })
}

pub(super) fn run_id(row: &Row, column: usize) -> Result<RunId, Fault> {
    RunId::new(&row.get::<_, String>(column)?).ok_or(Fault::Damaged("a run has no valid id"))
}
