//! Writing a run and its log, and reading them back.

use std::path::Path;

use rusqlite::TransactionBehavior::{Deferred, Immediate};
use rusqlite::{Connection, OptionalExtension};

use super::error::Fault;
use super::memos::{self, Lessons};
use super::{Store, StoreError, root_key, runs, texts};
use crate::RunId;
use crate::types::fingerprint::Fingerprint;

/// A run at its start.
pub(crate) struct NewRun<'a> {
    pub(crate) setup: String,
    pub(crate) root: Option<&'a Path>,
    pub(crate) title: String,
    pub(crate) plan: Fingerprint,
    pub(crate) context: &'a str,
    pub(crate) checkpoint: Checkpoint,
}

/// Where a run stands, which is written anew with each change.
pub(crate) struct Checkpoint {
    pub(crate) replay_version: u32,
    pub(crate) snapshot: String,
    pub(crate) ending: Option<Ending>,
}

/// How a run finished. Only a version that cannot replay the run takes its findings from here.
pub(crate) struct Ending {
    pub(crate) report: String,
    pub(crate) plan: Fingerprint,
    pub(crate) proceed: bool,
    pub(crate) open_doubts: u32,
}

/// One change to a run, which is stored whole or not at all.
pub(crate) struct Change {
    pub(crate) entries: Vec<Entry>,
    /// `None` if the run stands where it did.
    pub(crate) checkpoint: Option<Checkpoint>,
    pub(crate) lessons: Lessons,
}

/// What came of a [`Change`].
pub(crate) enum Appended {
    Stored,
    /// Another writer has taken its position.
    Overtaken,
    RunDeleted,
}

/// What the store knows of a run besides its log.
pub(crate) struct Header {
    pub(crate) replay_version: u32,
    pub(crate) setup: String,
    pub(crate) report: Option<String>,
    pub(crate) snapshot: Option<String>,
}

/// One entry of a run's log.
pub(crate) struct Entry {
    pub(crate) json: String,
    /// A long text that other entries are likely to repeat.
    pub(crate) text: Option<String>,
}

impl Store {
    /// Adds a run, and clears away what has grown too old.
    pub(crate) fn create(&self, id: &RunId, run: &NewRun) -> Result<(), StoreError> {
        self.transact(Immediate, |db| {
            runs::clear_old(db)?;
            memos::clear_expired(db)?;
            let (context, root) = (texts::put(db, run.context)?, run.root.map(root_key));
            let mut insert = db.prepare(
                "INSERT INTO runs (id, root, title, given_plan, replay_version, context, setup)
                 VALUES (?, ?, ?, ?, ?, ?, ?)",
            )?;
            let version = run.checkpoint.replay_version;
            insert.execute((
                id.as_str(),
                root,
                &run.title,
                run.plan.0,
                version,
                context,
                &run.setup,
            ))?;
            set_checkpoint(db, id, &run.checkpoint)
        })
    }

    pub(crate) fn header(&self, run: &RunId) -> Result<Option<Header>, StoreError> {
        self.read(|db| {
            let query = "SELECT replay_version, setup, report, snapshot FROM runs WHERE id = ?";
            let header = db.query_row(query, [run.as_str()], |row| {
                let (replay_version, setup, report, snapshot) = row.try_into()?;
                Ok(Header { replay_version, setup, report, snapshot })
            });
            Ok(header.optional()?)
        })
    }

    /// Empty if the run has been deleted.
    pub(crate) fn context(&self, run: &RunId) -> Result<String, StoreError> {
        self.read(|db| {
            let query = "SELECT context FROM runs WHERE id = ?";
            let text = db.query_row(query, [run.as_str()], |row| row.get(0)).optional()?;
            text.map_or(Ok(String::new()), |id| texts::get(db, id))
        })
    }

    /// The run's log from position `start` on.
    pub(crate) fn entries(&self, run: &RunId, start: u32) -> Result<Vec<Entry>, StoreError> {
        self.transact(Deferred, |db| {
            let mut query = db.prepare_cached(
                "SELECT position, json, text FROM inputs
                 WHERE run = ? AND position >= ? ORDER BY position",
            )?;
            let rows = query.query_map((run.as_str(), start), |row| row.try_into())?;
            let mut entries = Vec::new();
            for (expected, row) in (start..).zip(rows) {
                let (position, json, text): (u32, String, Option<i64>) = row?;
                if position != expected {
                    return Err(Fault::Damaged("a run's log has a gap"));
                }
                entries.push(Entry { json, text: text.map(|id| texts::get(db, id)).transpose()? });
            }
            Ok(entries)
        })
    }

    /// The entries from position `start` on that have a text and the JSON key `tag`, and the length
    /// of the log.
    pub(crate) fn entries_tagged(
        &self,
        run: &RunId,
        tag: &str,
        start: u32,
    ) -> Result<(Vec<Entry>, u32), StoreError> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT json, text FROM inputs
                 WHERE run = ? AND position >= ? AND text NOT NULL
                   AND CASE WHEN json_valid(json) THEN json -> ? NOT NULL END
                 ORDER BY position",
            )?;
            let rows = query.query_map((run.as_str(), start, tag), |row| row.try_into())?;
            let entry = |row: rusqlite::Result<(String, i64)>| {
                let (json, text) = row?;
                Ok(Entry { json, text: Some(texts::get(db, text)?) })
            };
            let mut length =
                db.prepare_cached("SELECT ifnull(max(position) + 1, 0) FROM inputs WHERE run = ?")?;
            let length = length.query_row([run.as_str()], |row| row.get(0))?;
            Ok((rows.map(entry).collect::<Result<_, Fault>>()?, length))
        })
    }

    /// Stores `change`, whose entries begin at position `start`.
    pub(crate) fn append(
        &self,
        run: &RunId,
        start: u32,
        change: &Change,
    ) -> Result<Appended, StoreError> {
        self.transact(Immediate, |db| {
            if !runs::exists(db, run)? {
                return Ok(Appended::RunDeleted);
            }
            let mut taken =
                db.prepare_cached("SELECT 1 FROM inputs WHERE run = ? AND position = ?")?;
            if taken.exists((run.as_str(), start))? {
                return Ok(Appended::Overtaken);
            }
            let mut insert = db.prepare_cached(
                "INSERT INTO inputs (run, position, text, json) VALUES (?, ?, ?, ?)",
            )?;
            for (position, entry) in (start..).zip(&change.entries) {
                let text = entry.text.as_deref().map(|text| texts::put(db, text)).transpose()?;
                insert.execute((run.as_str(), position, text, &entry.json))?;
            }
            match &change.checkpoint {
                Some(checkpoint) => set_checkpoint(db, run, checkpoint)?,
                None => touch(db, run)?,
            }
            memos::learn(db, run, &change.lessons)?;
            Ok(Appended::Stored)
        })
    }
}

/// Any update copies the whole row, snapshot and all, so none is made within the same second.
fn touch(db: &Connection, run: &RunId) -> Result<(), Fault> {
    let update = "UPDATE runs SET updated = unixepoch() WHERE id = ? AND updated <> unixepoch()";
    db.prepare_cached(update)?.execute([run.as_str()])?;
    Ok(())
}

fn set_checkpoint(db: &Connection, run: &RunId, checkpoint: &Checkpoint) -> Result<(), Fault> {
    let ending = checkpoint.ending.as_ref();
    let mut update = db.prepare_cached(
        "UPDATE runs SET updated = unixepoch(), replay_version = ?, snapshot = ?,
                         report = ?, final_plan = ?, proceed = ?, open_doubts = ?
         WHERE id = ?",
    )?;
    update.execute((
        checkpoint.replay_version,
        &checkpoint.snapshot,
        ending.map(|it| &it.report),
        ending.map(|it| it.plan.0),
        ending.map(|it| it.proceed),
        ending.map(|it| it.open_doubts),
        run.as_str(),
    ))?;
    Ok(())
}
