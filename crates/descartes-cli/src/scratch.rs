//! A repository and a store in a temporary folder, for the demo and the self-test.
//!
//! None of the user's settings is read, so nothing is sent anywhere and their store is left alone.

use std::fs;

use anyhow::{Result, anyhow};
use descartes_engine::{Descartes, Settings};
use tempfile::TempDir;

pub(crate) struct Scratch(TempDir);

impl Scratch {
    /// A repository with these paths and texts.
    pub(crate) fn with(files: &[(&str, &str)]) -> Result<Self> {
        let fill = |folder: TempDir| {
            for (name, text) in files {
                let file = folder.path().join("repo").join(name);
                fs::create_dir_all(file.parent().unwrap_or(&file))?;
                fs::write(file, text)?;
            }
            Ok(Self(folder))
        };
        tempfile::tempdir()
            .and_then(fill)
            .map_err(|cause| anyhow!("cannot write to a temporary folder ({cause}): check TMPDIR"))
    }

    /// Hands its tasks to the caller, and keeps its runs in the store of this name.
    pub(crate) fn open(&self, store: &str) -> Descartes {
        let path = |name| self.0.path().join(name).display().to_string();
        Descartes::new(Settings::from_vars([
            ("DESCARTES_ENGINE", "host".into()),
            ("DESCARTES_HOME", path(store)),
            ("DESCARTES_ROOT", path("repo")),
        ]))
    }
}
