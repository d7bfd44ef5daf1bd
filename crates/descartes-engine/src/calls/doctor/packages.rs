//! Whether the project's dependencies can be cited.

use descartes_repo::Uncitable;

use super::{Area, Health, SetupCheck, problem};
use crate::services::Services;

/// One missed install can put hundreds out of step.
const MOST_NAMED: usize = 5;

/// One check for each remedy. A package that is not installed is no problem: that may be meant.
pub(super) fn checks(services: &Services) -> Vec<SetupCheck> {
    // The check of the root says why it cannot be opened.
    let root = services.settings.root.as_ref();
    let Some(Ok(repository)) = root.map(|root| services.repository(root)) else {
        return Vec::new();
    };
    let mut packages = repository.uncitable_packages();
    packages.sort_by_key(|package| package.remedy);
    packages.chunk_by(|a, b| a.remedy == b.remedy).map(check).collect()
}

fn check(alike: &[Uncitable]) -> SetupCheck {
    let named = alike.iter().take(MOST_NAMED).map(|it| format!("`{}` ({})", it.name, it.cause));
    let mut detail = format!("cannot be cited: {}", Vec::from_iter(named).join(", "));
    if alike.len() > MOST_NAMED {
        detail += &format!(", and {} more", alike.len() - MOST_NAMED);
    }
    let remedy = alike.first().and_then(|package| package.remedy);
    let health = remedy.map_or(Health::Off, |it| problem(format!("To make them evidence, {it}")));
    Area::Root.check("packages", health, detail)
}
