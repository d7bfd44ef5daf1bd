//! What a plan may order done to a file or a name.

/// What a step says is to become of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    /// What is to be done.
    pub deed: Deed,
    /// The wording leaves no doubt of it.
    pub is_firm: bool,
    /// It stands at the start of its sentence, as in a list of files, and not in a discussion.
    pub is_upfront: bool,
}

/// What can be done to a file or a name. A later one says more of how it ends up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    /// It is altered or added to.
    Change,
    /// It is made.
    Create,
    /// It is removed, or moved away.
    Delete,
}

impl Order {
    /// An order that opens its sentence.
    pub fn of(deed: Deed, is_firm: bool) -> Self {
        Self { deed, is_firm, is_upfront: true }
    }
}
