//! Which of a project's packages give no evidence.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::unavailable::remedy;
use super::{Dependencies, Standing, Unavailable};

/// A package of the project whose source cannot be cited.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uncitable {
    /// The package.
    pub name: String,
    /// Why it cannot.
    pub cause: String,
    /// What to do about an installed copy that is refused. `None` if no copy is installed.
    pub remedy: Option<&'static str>,
}

impl Dependencies<'_> {
    pub(crate) fn uncitable(&self) -> Vec<Uncitable> {
        let direct = BTreeSet::from_iter(self.direct());
        let said = self.packages.statements.iter();
        let locked = said.filter(|said| matches!(said.standing, Standing::Locked(_)));
        let mut all = direct.clone();
        all.extend(locked.map(|said| (said.ecosystem, said.name.clone())));

        let faults = all.par_iter().filter_map(|package @ (ecosystem, name)| {
            let (name, cause, remedy) = match self.locate_in(*ecosystem, name, None).err()? {
                Unavailable::Stale { name, locked, installed } => (
                    name,
                    format!("locked at {locked}, but {installed} is installed"),
                    Some("install the project's dependencies again"),
                ),
                Unavailable::Unchecked { name, lock } => {
                    (name, format!("`{lock}` cannot be read"), Some(remedy(&lock)))
                }
                // A lock file also lists what only other platforms install.
                Unavailable::NotInstalled(_) if direct.contains(package) => {
                    (name.clone(), "not installed".into(), None)
                }
                _ => return None,
            };
            Some(Uncitable { name, cause, remedy })
        });
        let mut faults: Vec<_> = faults.collect();
        // A manifest and its lock file may spell one name in two ways.
        faults.sort_by(|a, b| a.name.cmp(&b.name));
        faults.dedup();
        faults
    }
}
