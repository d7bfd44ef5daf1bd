//! Checks of the settings that providers have in common.

use crate::{BackendError, ErrorKind};

/// A blank name is no name.
pub(crate) fn model(name: Option<String>) -> Option<String> {
    name.map(|name| name.trim().to_owned()).filter(|name| !name.is_empty())
}

pub(crate) fn cap(max_tokens: u32) -> Result<u32, BackendError> {
    if max_tokens == 0 {
        let cause = "A cap of 0 tokens leaves no room for an answer";
        let remedy = "Raise DESCARTES_MAX_TOKENS";
        return Err(BackendError::new(ErrorKind::Configuration, cause, remedy));
    }
    Ok(max_tokens)
}
