//! Weighs the packages, and their versions, that a plan counts on.

use descartes_core::evidence::Reference;
use descartes_plan::references::{Claim, Name, Reliance};
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::Findings;
use super::manifests::Manifests;
use crate::deps::{Ecosystem, Packages, Standing, Statement, normal_name};
use crate::facts::Facts;
use crate::similar::{self, Likeness};

const MANIFESTS: &str =
    "{Cargo.toml,package.json,pyproject.toml,Pipfile,*requirements*.txt,go.mod}";

pub(super) struct Dependencies<'a> {
    facts: Facts<'a>,
    /// What the plan installs, at any version.
    created: FxHashSet<&'a str>,
    /// Read only if the plan names a package.
    known: Option<Known<'a>>,
}

struct Known<'a> {
    /// By each name folded as loosely as any ecosystem folds it. A Go module is also under its last part.
    statements: FxHashMap<String, Vec<Statement>>,
    direct: Vec<String>,
    manifests: Manifests<'a>,
    is_complete: bool,
}

impl<'a> Dependencies<'a> {
    pub(super) fn new(facts: Facts<'a>) -> Self {
        let created = facts.plan.claims.iter().filter(|claim| claim.is_created);
        let created = created.filter_map(|claim| match &claim.name {
            Name::Dependency { package: name, .. } | Name::Symbol { word: name, .. } => {
                Some(name.as_str())
            }
            _ => None,
        });
        let is_needed =
            facts.plan.claims.iter().any(|claim| matches!(claim.name, Name::Dependency { .. }));
        Self { facts, created: created.collect(), known: is_needed.then(|| Known::read(facts)) }
    }

    pub(super) fn judge(
        &self,
        claim: &Claim,
        package: &str,
        version: Option<&str>,
    ) -> Option<Reference> {
        let Facts { survey, layout, plan, .. } = self.facts;
        let known = self.known.as_ref()?;
        let is_planned =
            self.created.contains(package) || claim.may_be_created || plan.keys.contains(package);
        if let Some(statements) = known.statements.get(&normal_name(package)) {
            return Some(weigh_version(claim, statements, version, is_planned));
        }
        if is_planned {
            return Some(claim.planned());
        }
        // It may be a package of the project itself, of the standard library or of another ecosystem.
        if let Some(place) = survey.trace(package).best() {
            return Some(claim.found(place.describe()));
        }
        if plan.makes_module(package) {
            return Some(claim.planned());
        }
        if let Some(folder) = layout.locate(package) {
            return Some(claim.found(format!("at {folder}")));
        }
        let direct = known.direct.iter().take(500).map(|name| (name, name.as_str()));
        let guess = similar::likest(package, direct).filter(|&(_, it)| it >= Likeness::Near);
        let suggestion = guess.map(|(real, _)| real.to_owned());
        if claim.reliance >= Reliance::Edits && known.is_complete {
            let proof = known.manifests.proof(package);
            return Some(claim.missing("not a dependency", suggestion, proof));
        }
        (claim.reliance >= Reliance::Named)
            .then(|| claim.unsure("not a dependency yet", suggestion))
    }
}

impl<'a> Known<'a> {
    fn read(facts: Facts<'a>) -> Self {
        let layout = facts.layout;
        let packages =
            layout.tree.map(|tree| Packages::of(tree, layout.listing)).unwrap_or_default();
        let (mut statements, mut direct) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for said in packages.statements {
            if matches!(said.standing, Standing::Declared(_)) {
                direct.push(said.name.clone());
            }
            if let Some((_, last)) =
                said.name.rsplit_once('/').filter(|_| said.ecosystem == Ecosystem::Go)
            {
                statements.entry(normal_name(last)).or_default().push(said.clone());
            }
            statements.entry(normal_name(&said.name)).or_default().push(said);
        }
        let manifests = Manifests::read(layout, MANIFESTS);
        Self { statements, direct, manifests, is_complete: packages.unread.is_empty() }
    }
}

fn weigh_version(
    claim: &Claim,
    statements: &[Statement],
    version: Option<&str>,
    is_planned: bool,
) -> Reference {
    let locked: Vec<_> = (statements.iter())
        .filter_map(|said| match &said.standing {
            Standing::Locked(exact) | Standing::Forked(exact) => {
                Some((exact.trim_start_matches('v'), said))
            }
            Standing::Declared(_) | Standing::Own => None,
        })
        .collect();
    let agrees = |exact: &str| version.is_none_or(|wanted| is_served_by(wanted, exact));
    if let Some((exact, said)) = locked.iter().find(|(exact, _)| agrees(exact)) {
        return claim.found(format!("{exact} in {}", said.file));
    }
    let Some((exact, said)) = locked.first() else {
        let file = statements.first().map_or("a manifest", |said| &said.file);
        return claim.found(format!("declared in {file}; no version is locked"));
    };
    if is_planned {
        return claim.planned();
    }
    let why = format!("{} has {exact}", said.file);
    // Lock files part a name from its version, so no search of lines could prove this.
    claim.unsure(why, Some(format!("{} {exact}", said.name)))
}

/// Whether `exact` is the version wanted, or a later one that semantic versioning calls compatible.
fn is_served_by(wanted: &str, exact: &str) -> bool {
    let numbers = |version: &str| -> Vec<u64> {
        version.split(['.', '-', '+']).map_while(|part| part.parse().ok()).collect()
    };
    let (wanted, exact) = (numbers(wanted), numbers(exact));
    // A plan that gives all three numbers means that very release.
    if wanted.len() >= 3 {
        return exact.starts_with(&wanted);
    }
    let fixed = wanted.iter().position(|&number| number > 0).map_or(wanted.len(), |at| at + 1);
    exact.starts_with(&wanted[..fixed]) && exact >= wanted
}
