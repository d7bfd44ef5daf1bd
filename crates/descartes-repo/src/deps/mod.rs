//! The packages that a project depends on.

mod manifests;
mod packages;

pub(crate) use packages::{Ecosystem, Mention, Packages, Standing};
