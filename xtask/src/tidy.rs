//! The rules of the workspace's shape.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::cargo::{self, Package};

/// The crates, top first. Each may depend only on those above it.
const LAYERS: &[&str] = &[
    "descartes-operators",
    "descartes-syntax",
    "descartes-plan",
    "descartes-core",
    "descartes-backends",
    "descartes-exa",
    "descartes-repo",
    "descartes-engine",
    "descartes-mcp",
    "descartes-cli",
];

/// All that the core may link. A list of banned crates would miss the next I/O crate to appear.
const FREE_OF_IO: &[&str] = &[
    "aho-corasick",
    "bitflags",
    "bstr",
    "descartes-core",
    "descartes-operators",
    "descartes-plan",
    "equivalent",
    "foldhash",
    "globset",
    "hashbrown",
    "indexmap",
    "itoa",
    "memchr",
    "pulldown-cmark",
    "regex",
    "regex-automata",
    "regex-syntax",
    "serde",
    "serde_core",
    "serde_json",
    "serde_path_to_error",
    "thiserror",
    "unicase",
    "zmij",
];

pub(crate) fn run() -> Result<()> {
    let mut faults = layering_faults(&cargo::workspace()?.packages);
    faults.extend(io_faults(&cargo::linked_crates("descartes-core")?));
    ensure!(faults.is_empty(), "the workspace is untidy:\n  {}", faults.join("\n  "));
    println!("ok  the core links no I/O crate, and each crate depends only on those above it");
    Ok(())
}

fn layering_faults(packages: &[Package]) -> Vec<String> {
    let layer = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    let mut faults = Vec::new();
    for Package { name, dependencies, publish } in packages {
        match layer(name) {
            Some(own) => {
                let below = dependencies.iter().filter(|it| layer(&it.name) > Some(own));
                faults.extend(
                    below.map(|it| format!("{name} depends on {}, which is below it", it.name)),
                );
            }
            None if publish.is_none() => {
                faults.push(format!("{name} has no layer: add it to LAYERS in {}", file!()));
            }
            None => {}
        }
    }
    faults
}

fn io_faults(linked: &[String]) -> Vec<String> {
    let strangers: BTreeSet<_> =
        linked.iter().filter(|name| !FREE_OF_IO.contains(&name.as_str())).collect();
    let remedy = format!("remove it, or add it to FREE_OF_IO in {} if it does no I/O", file!());
    strangers.into_iter().map(|name| format!("descartes-core links {name}: {remedy}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cargo::Dependency;

    fn package(name: &str, dependency: &str) -> Package {
        let dependencies = vec![Dependency { name: dependency.into() }];
        Package { name: name.into(), dependencies, publish: None }
    }

    #[test]
    fn only_a_dependency_on_a_lower_crate_is_a_fault() {
        let faults = layering_faults(&[
            package("descartes-engine", "descartes-core"),
            package("descartes-core", "descartes-repo"),
            Package { publish: Some(Vec::new()), ..package("xtask", "descartes-cli") },
        ]);
        assert_eq!(faults, ["descartes-core depends on descartes-repo, which is below it"]);
    }

    #[test]
    fn a_new_crate_must_be_given_a_layer() {
        assert_eq!(layering_faults(&[package("descartes-web", "serde")]).len(), 1);
    }

    #[test]
    fn an_io_crate_under_the_core_is_named_once() {
        let faults = io_faults(&["serde".into(), "tokio".into(), "tokio".into()]);
        assert!(matches!(&faults[..], [only] if only.contains("links tokio")), "{faults:?}");
    }
}
