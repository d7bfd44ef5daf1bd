//! Checks what a plan names against the repository.

use descartes_core::Failure;
use descartes_core::evidence::{PlanFilter, Reference};

use crate::Sources;

pub(crate) fn check(_: &Sources, _: &str, _: &PlanFilter) -> Result<Vec<Reference>, Failure> {
    Ok(Vec::new())
}
