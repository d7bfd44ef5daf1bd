//! The example, compiled in. It lies in this crate, since a published one holds only its own folder.

pub(super) const PLAN: &str = include_str!("../../demo/example/plan.md");

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../demo/example/repo/", $path)))),*]
    };
}

pub(super) const REPOSITORY: &[(&str, &str)] = files![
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
