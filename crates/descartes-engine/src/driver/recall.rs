//! Answers a run's lookups in memory. The run verifies a memo's receipts before it uses it.

use std::path::Path;

use descartes_core::evidence::{Lookup, Query};
use descartes_core::{Failure, Memo, Reply};

use crate::StoreError;
use crate::run::Run;
use crate::services::Services;
use crate::store::{MemoKind, Store};

const MOST_DECISIONS: u32 = 200;
/// A refutation that is missed may let a plan by, and a confirmation only costs a judging.
const MOST_TO_CARRY: u32 = 2000;
const MOST_CONFIRMATIONS: u32 = 100;

/// The reply to a lookup that is for memory; `None` if it is for the evidence. It blocks.
pub(super) fn answer(services: &Services, run: &Run, lookup: &Lookup) -> Option<Reply> {
    let (store, root) = (&services.store, run.setup().memory());
    let recalled = match lookup.query() {
        Query::Recall(keys) => root.map(|root| store.recall(root, keys)),
        Query::Decisions => root.map(|root| store.newest(root, MemoKind::Decision, MOST_DECISIONS)),
        Query::Findings(plan) => root.map(|root| findings(store, root, plan)),
        _ => return None,
    };
    Some(match recalled.transpose() {
        Ok(memos) => Reply::Recalled(memos.unwrap_or_default()),
        Err(cause) => Reply::Failed(Failure::new(cause)),
    })
}

fn findings(store: &Store, root: &Path, plan: &str) -> Result<Vec<Memo>, StoreError> {
    let mut memos = store.newest(root, MemoKind::RefutedOrOpen, MOST_TO_CARRY)?;
    memos.extend(store.newest(root, MemoKind::Confirmed, MOST_CONFIRMATIONS)?);
    Ok(Memo::bearing_on(plan, &memos))
}
