//! What each repository's runs have settled, and what its user has decided.

use std::path::{Path, PathBuf};

use descartes_core::{Memo, Status};
use rusqlite::TransactionBehavior::Immediate;
use rusqlite::{Connection, OptionalExtension, Row};

use super::error::Fault;
use super::runs::run_id;
use super::{DAY, Store, StoreError, root_key};
use crate::RunId;

/// A finding that rests on a web page is forgotten after this many days, since no offline check can
/// tell whether the page has changed.
pub const WEB_FINDING_DAYS: u32 = 14;

/// One finding, decision or unsettled claim. Its receipts held when it was learned, and are not verified here.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Remembered {
    /// Its number, for [`Forget::Entries`]. No number is used twice.
    pub id: u32,
    /// The claim, and what settled it. This is outside text.
    pub memo: Memo,
    /// The day on which it was learned, in UTC, as in `2026-01-31`.
    pub learned: String,
    /// The day on which it will be forgotten, if it rests on a web page.
    pub expires: Option<String>,
    /// The run that learned it, which may be gone.
    pub run_id: RunId,
}

/// What to forget of a repository.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forget {
    /// The findings and decisions with these numbers.
    Entries(Vec<u32>),
    /// Everything but the decisions.
    Findings,
    /// Everything, the decisions too.
    Everything,
}

pub(crate) enum MemoKind {
    Decision,
    RefutedOrOpen,
    Confirmed,
}

/// What one change to a run does to its repository's memory.
#[derive(Default)]
pub(crate) struct Lessons {
    /// Whose memory it is.
    pub(crate) root: PathBuf,
    pub(crate) learned: Vec<Memo>,
    /// Known already, but with new line numbers, follow-ups or edits. These keep their age.
    pub(crate) amended: Vec<Memo>,
    /// The keys of what the run had settled, and has since reopened.
    pub(crate) withdrawn: Vec<String>,
}

pub(crate) fn says_the_same(one: &Memo, other: &Memo) -> bool {
    (one.status(), one.resolution()) == (other.status(), other.resolution())
}

const IS_CURRENT: &str = "(expires IS NULL OR expires > unixepoch())";

impl Store {
    /// The root under which the memory of `root` is kept: its place in the main worktree. What was
    /// kept under another worktree moves there, and the newer of two entries for one claim stays.
    pub(crate) fn memory_of(&self, root: &Path) -> Result<PathBuf, StoreError> {
        let mut worktrees = descartes_repo::worktrees_of(root).into_iter();
        let main = worktrees.next().unwrap_or_else(|| root.to_owned());
        for other in worktrees {
            let keys = (root_key(&main), root_key(&other));
            let has_any = |db: &Connection| {
                Ok(db.prepare_cached("SELECT 1 FROM memos WHERE root = ?")?.exists([&keys.1])?)
            };
            if self.read(has_any)? {
                self.transact(Immediate, |db| {
                    db.execute(
                        "DELETE FROM memos AS old WHERE root IN (?1, ?2) AND EXISTS (
                             SELECT 1 FROM memos WHERE root IN (?1, ?2) AND key = old.key AND id > old.id)",
                        (&keys.0, &keys.1),
                    )?;
                    Ok(db.execute("UPDATE memos SET root = ?1 WHERE root = ?2", (&keys.0, &keys.1))?)
                })?;
            }
        }
        Ok(main)
    }

    pub(crate) fn recall(
        &self,
        root: &Path,
        keys: &[impl AsRef<str>],
    ) -> Result<Vec<Memo>, StoreError> {
        self.read(|db| {
            let mut query = db.prepare_cached(&format!(
                "SELECT json FROM memos WHERE root = ? AND key = ? AND {IS_CURRENT}"
            ))?;
            let mut memos = Vec::new();
            for key in keys {
                let found = query.query_row((root_key(root), key.as_ref()), memo).optional()?;
                memos.extend(found.flatten());
            }
            Ok(memos)
        })
    }

    /// The `most` that were learned last, of one kind.
    pub(crate) fn newest(
        &self,
        root: &Path,
        kind: MemoKind,
        most: u32,
    ) -> Result<Vec<Memo>, StoreError> {
        let is_of_kind = match kind {
            MemoKind::Decision => "is_decision = 1",
            MemoKind::RefutedOrOpen => "is_decision = 0 AND may_carry = 1",
            MemoKind::Confirmed => "is_decision = 0 AND may_carry = 0",
        };
        self.read(|db| {
            let mut query = db.prepare_cached(&format!(
                "SELECT json FROM memos WHERE root = ? AND {is_of_kind} AND {IS_CURRENT}
                 ORDER BY id DESC LIMIT ?"
            ))?;
            let rows = query.query_map((root_key(root), most), memo)?;
            Ok(rows.filter_map(Result::transpose).collect::<Result<_, _>>()?)
        })
    }

    /// Decisions, then findings, each newest first.
    pub(crate) fn remembered(&self, root: &Path) -> Result<Vec<Remembered>, StoreError> {
        self.read(|db| {
            let mut query = db.prepare(&format!(
                "SELECT json, id, date(learned, 'unixepoch'), date(expires, 'unixepoch'), run
                 FROM memos WHERE root = ? AND {IS_CURRENT} ORDER BY is_decision DESC, id DESC"
            ))?;
            let rows = query.query_and_then([root_key(root)], |row| {
                Ok(Remembered {
                    memo: memo(row)?
                        .ok_or(Fault::Damaged("something remembered cannot be read"))?,
                    id: row.get(1)?,
                    learned: row.get(2)?,
                    expires: row.get(3)?,
                    run_id: run_id(row, 4)?,
                })
            })?;
            rows.collect()
        })
    }

    /// Adds the decisions on questions that have none yet, and returns how many that was.
    pub(crate) fn adopt(
        &self,
        root: &Path,
        run: &RunId,
        decisions: &[Memo],
    ) -> Result<usize, StoreError> {
        self.transact(Immediate, |db| {
            let mut insert = db.prepare(
                "INSERT OR IGNORE INTO memos (root, run, key, is_decision, json) VALUES (?, ?, ?, 1, ?)",
            )?;
            let add = |memo: &Memo| Ok(insert.execute((root_key(root), run.as_str(), memo.key(), json(memo)?))?);
            decisions.iter().map(add).sum()
        })
    }

    /// Returns how many went. If an id is not there, it forgets nothing and returns that id.
    pub(crate) fn forget(
        &self,
        root: &Path,
        what: &Forget,
    ) -> Result<Result<usize, u32>, StoreError> {
        let ids = match what {
            Forget::Entries(ids) => ids.as_slice(),
            Forget::Findings | Forget::Everything => &[],
        };
        if self.is_absent() {
            return Ok(ids.first().copied().map_or(Ok(0), Err));
        }
        let root = root_key(root);
        self.transact(Immediate, |db| {
            let mut find = db.prepare("SELECT 1 FROM memos WHERE root = ? AND id = ?")?;
            for &id in ids {
                if !find.exists((&root, id))? {
                    return Ok(Err(id));
                }
            }
            let mut count = match what {
                Forget::Entries(_) => 0,
                Forget::Findings => {
                    db.execute("DELETE FROM memos WHERE root = ? AND is_decision = 0", [&root])?
                }
                Forget::Everything => db.execute("DELETE FROM memos WHERE root = ?", [&root])?,
            };
            for id in ids {
                count += db.execute("DELETE FROM memos WHERE id = ?", [id])?;
            }
            Ok(Ok(count))
        })
    }
}

/// Applies a run's lessons to the memory of its repository, if it has one.
pub(super) fn learn(db: &Connection, run: &RunId, lessons: &Lessons) -> Result<(), Fault> {
    let root = root_key(&lessons.root);
    for key in &lessons.withdrawn {
        db.prepare_cached("DELETE FROM memos WHERE root = ? AND key = ? AND run = ?")?
            .execute((&root, key, run.as_str()))?;
    }
    for memo in &lessons.learned {
        let may_carry = memo.status() == Status::Refuted || memo.status().is_open();
        let lifetime = memo.is_from_web().then_some(WEB_FINDING_DAYS * DAY);
        db.prepare_cached(
            "REPLACE INTO memos (root, run, key, is_decision, may_carry, expires, json)
             SELECT ?, id, ?, ?, ?, unixepoch() + ?, ? FROM runs WHERE id = ?",
        )?
        .execute((
            &root,
            memo.key(),
            memo.is_decision(),
            may_carry,
            lifetime,
            json(memo)?,
            run.as_str(),
        ))?;
    }
    for amended in &lessons.amended {
        let mut find =
            db.prepare_cached("SELECT json, id FROM memos WHERE root = ? AND key = ?")?;
        let found =
            find.query_row((&root, amended.key()), |row| Ok((memo(row)?, row.get::<_, i64>(1)?)));
        if let Some((Some(stored), id)) = found.optional()?
            && says_the_same(&stored, amended)
        {
            db.prepare_cached("UPDATE memos SET json = ? WHERE id = ?")?
                .execute((json(amended)?, id))?;
        }
    }
    Ok(())
}

fn json(memo: &Memo) -> std::io::Result<String> {
    Ok(serde_json::to_string(memo)?)
}

pub(super) fn clear_expired(db: &Connection) -> Result<(), Fault> {
    Ok(db.execute_batch("DELETE FROM memos WHERE expires <= unixepoch()")?)
}

/// To a run, a memo that cannot be read is one that was never made: the claim is judged afresh.
fn memo(row: &Row) -> rusqlite::Result<Option<Memo>> {
    Ok(serde_json::from_str(&row.get::<_, String>(0)?).ok())
}
