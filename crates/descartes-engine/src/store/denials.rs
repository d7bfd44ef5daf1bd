//! What the plan gate has done, so that it cannot trap an agent or nag the user.

use std::io::Write;
use std::path::Path;

use rusqlite::TransactionBehavior::Immediate;

use super::open::{create_private_folder, private_file};
use super::{DAY, Store, StoreError, root_key};
use crate::RUN_DAYS;
use crate::types::fingerprint::Fingerprint;

/// Beside the database, since it must work when that does not.
const NOTICE_FILE: &str = "last-gate-notice";

/// Whether the gate may send a plan back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Denial {
    /// It may, and the denial is on record.
    Recorded,
    /// It has sent this plan back before.
    Repeat,
    /// It has sent too many back in a row.
    TooMany,
}

impl Store {
    /// Any answer but [`Denial::Recorded`] lets the plan by, and so ends the session's streak.
    pub(crate) fn try_deny(
        &self,
        session: &str,
        root: &Path,
        plan: Fingerprint,
        most_in_a_row: u32,
    ) -> Result<Denial, StoreError> {
        let root = root_key(root);
        self.transact(Immediate, |db| {
            db.execute("DELETE FROM denials WHERE made < unixepoch() - ?", [RUN_DAYS * DAY])?;
            let query = "SELECT EXISTS (SELECT 1 FROM denials WHERE root = ? AND plan = ?),
                                (SELECT count(*) FROM denials WHERE streak = ?)";
            let found: (bool, u32) =
                db.query_row(query, (&root, plan.0, session), |row| row.try_into())?;
            let denial = match found {
                (true, _) => Denial::Repeat,
                (_, streak) if streak >= most_in_a_row => Denial::TooMany,
                _ => Denial::Recorded,
            };
            if denial == Denial::Recorded {
                let insert = "INSERT INTO denials (root, plan, streak) VALUES (?, ?, ?)";
                db.execute(insert, (&root, plan.0, session))?;
            } else {
                db.execute(END_STREAK, [session])?;
            }
            Ok(denial)
        })
    }

    /// Takes no lock unless the session has a streak of denials.
    pub(crate) fn end_streak(&self, session: &str) -> Result<(), StoreError> {
        let query = "SELECT 1 FROM denials WHERE streak = ?";
        if self.read(|db| Ok(db.prepare(query)?.exists([session])?))? {
            self.transact(Immediate, |db| Ok(db.execute(END_STREAK, [session])?))?;
        }
        Ok(())
    }

    /// False if the gate's last notice was this one. When in doubt, it is new.
    pub(crate) fn is_new_notice(&self, notice: Fingerprint) -> bool {
        let Ok(home) = self.home() else { return true };
        let (file, mark) = (home.join(NOTICE_FILE), notice.0.to_string());
        if std::fs::read_to_string(&file).is_ok_and(|last| last == mark) {
            return false;
        }
        let _ = create_private_folder(home).and_then(|()| {
            private_file().create(true).truncate(true).open(&file)?.write_all(mark.as_bytes())
        });
        true
    }
}

const END_STREAK: &str = "UPDATE denials SET streak = NULL WHERE streak = ?";
