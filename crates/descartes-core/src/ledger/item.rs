//! The parts of the plan and the related files, each of which a reader accounts for.

use super::Ledger;
use crate::evidence::RelatedFile;
use crate::plan::Span;
use crate::{ItemId, Receipt};

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub(crate) id: ItemId,
    pub(crate) kind: ItemKind,
    /// The entry of an account that stood.
    pub(crate) statement: Option<Statement>,
    /// Why the last entry did not.
    pub(crate) fault: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum ItemKind {
    Part { span: Span, title: String, owes_account: bool },
    File(RelatedFile),
}

/// Why a reader found a part sound or a file unaffected, with what the verifier saw.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) why: String,
    pub(crate) receipts: Vec<Receipt>,
}

impl Item {
    pub(crate) fn owes_account(&self) -> bool {
        !matches!(self.kind, ItemKind::Part { owes_account: false, .. })
    }

    pub(crate) fn span(&self) -> Option<Span> {
        match self.kind {
            ItemKind::Part { span, .. } => Some(span),
            ItemKind::File(_) => None,
        }
    }
}

impl Ledger {
    pub(crate) fn items(&self) -> &[Item] {
        &self.items
    }

    pub(crate) fn item(&self, id: ItemId) -> Option<&Item> {
        self.items.iter().find(|item| item.id == id)
    }

    pub(crate) fn add_item(&mut self, id: ItemId, kind: ItemKind) {
        self.items.push(Item { id, kind, statement: None, fault: None });
    }

    /// Takes an entry of an account, or why it did not stand. The first that stands is kept.
    pub(crate) fn account_for(&mut self, id: ItemId, entry: Result<Statement, String>) {
        let item = self.items.iter_mut().find(|item| item.id == id && item.statement.is_none());
        match (item, entry) {
            (Some(item), Ok(statement)) => item.statement = Some(statement),
            (Some(item), Err(fault)) => item.fault = Some(fault),
            (None, _) => {}
        }
    }
}
