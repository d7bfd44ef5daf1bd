//! The example, compiled in. `demo/example` is a copy of the workspace's `fixtures/example`, since
//! a published crate holds only its own folder.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};

pub(super) const PLAN: &str = include_str!("../../demo/example/plan.md");

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../demo/example/repo/", $path)))),*]
    };
}

const REPOSITORY: &[(&str, &str)] = files![
    "README.md",
    "stockroom/__init__.py",
    "stockroom/api.py",
    "stockroom/config.py",
    "stockroom/holds.py",
    "stockroom/standing_orders.py",
    "stockroom/storage/__init__.py",
    "stockroom/storage/db.py",
    "tests/test_stockroom.py",
];

/// Writes the example's repository under `root`.
pub(super) fn unpack(root: &Path) -> Result<()> {
    for (name, text) in REPOSITORY {
        let file = root.join(name);
        fs::create_dir_all(file.parent().unwrap_or(root))
            .and_then(|()| fs::write(&file, text))
            .map_err(|cause| anyhow!("the demo cannot write {} ({cause})", file.display()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::path::PathBuf;

    use super::*;

    fn files(root: &Path) -> BTreeMap<PathBuf, String> {
        let (mut found, mut unread) = (BTreeMap::new(), vec![root.to_owned()]);
        while let Some(path) = unread.pop() {
            if path.is_file() {
                let name = path.strip_prefix(root).unwrap().to_owned();
                found.insert(name, fs::read_to_string(&path).unwrap());
            } else if !path.ends_with("__pycache__") {
                unread.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            }
        }
        found
    }

    #[test]
    fn the_compiled_copy_equals_the_fixture() {
        let copy = tempfile::tempdir().unwrap();
        unpack(&copy.path().join("repo")).unwrap();
        fs::write(copy.path().join("plan.md"), PLAN).unwrap();
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/example");
        assert_eq!(files(copy.path()), files(&fixture), "copy fixtures/example to demo/example");
    }
}
