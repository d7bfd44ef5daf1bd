//! What a project's manifests and lock files say, at any depth.

use std::fs;

use rayon::prelude::*;

use super::manifests::{Ecosystem, Format, GoFile, Standing};
use crate::disk::read_manifest;
use crate::files::{Listing, Skip, Tree};

/// One statement about one package. A package that is declared and locked has two or more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Statement {
    pub(crate) ecosystem: Ecosystem,
    pub(crate) name: String,
    pub(crate) standing: Standing,
    /// The manifest or lock file, from the root.
    pub(crate) file: String,
}

/// The packages of a project, its workspaces and its nested projects.
#[derive(Debug, Default)]
pub(crate) struct Packages {
    /// Those of shallower files come first.
    pub(crate) statements: Vec<Statement>,
    /// The files that could not be read or understood. Any makes an absence no proof.
    pub(crate) unread: Vec<String>,
}

impl Packages {
    /// Reads every manifest and lock file in `listing`.
    pub(crate) fn of(tree: Tree<'_>, listing: &Listing) -> Self {
        // Libraries often ignore their lock file, which still says what is installed.
        let ignored = listing.skipped.iter().filter(|skipped| skipped.why == Skip::Ignored);
        let ignored = ignored.filter_map(|skipped| {
            let format = Format::of(&skipped.path).filter(Format::is_lock)?;
            let metadata = fs::symlink_metadata(tree.root.join(&skipped.path)).ok()?;
            metadata.is_file().then_some((&skipped.path, format))
        });
        let listed =
            listing.files.iter().filter_map(|file| Some((&file.path, Format::of(&file.path)?)));
        let mut files: Vec<_> = listed.chain(ignored).collect();
        files.sort_by_key(|(path, _)| path.matches('/').count());

        // Bun goes by its text lock file where it has both.
        let paths: Vec<_> = files.iter().map(|(path, _)| *path).collect();
        files.retain(|(path, _)| {
            !path.ends_with("bun.lockb")
                || !paths.iter().any(|text| path[..path.len() - 1] == **text)
        });

        let parsed = files
            .par_iter()
            .map(|(path, format)| format.parse(&read_manifest(&tree.root.join(path))?));
        let mut packages = Self::default();
        for ((path, format), entries) in files.iter().zip(parsed.collect::<Vec<_>>()) {
            let Some(entries) = entries else {
                packages.unread.push((*path).clone());
                continue;
            };
            packages.statements.extend(entries.into_iter().map(|(name, standing)| Statement {
                ecosystem: format.ecosystem,
                name,
                standing,
                file: (*path).clone(),
            }));
        }
        for (path, _) in files.iter().filter(|(path, _)| path.ends_with("go.work")) {
            packages.join_workspace(tree, path);
        }
        packages
    }

    /// Gives the modules that the `go.work` at `path` uses what they get when built together.
    fn join_workspace(&mut self, tree: Tree<'_>, path: &str) {
        let workspace = tree.root.join(path);
        let Some(text) = read_manifest(&workspace) else { return };
        let mut build = vec![GoFile::parse(&text)];
        // A module outside the root counts too, since it displaces the release of the same name.
        let members = build[0].uses.iter().map(|folder| {
            let folder = fs::canonicalize(workspace.parent()?.join(folder)).ok()?;
            let module = folder.join("go.mod");
            Some((tree.name_of(&module), read_manifest(&module)?))
        });
        let members: Vec<_> = members.collect();
        if members.contains(&None) {
            self.unread.push(path.to_owned());
        }
        build.extend(members.iter().flatten().map(|(_, text)| GoFile::parse(text)));
        for ((file, _), module) in members.iter().flatten().zip(&build[1..]) {
            let Some(file) = file else { continue };
            let Some(start) = self.statements.iter().position(|said| said.file == *file) else {
                continue;
            };
            self.statements.retain(|said| said.file != *file);
            let statements = module.entries(&build).into_iter().map(|(name, standing)| Statement {
                ecosystem: Ecosystem::Go,
                name,
                standing,
                file: file.clone(),
            });
            self.statements.splice(start..start, statements);
        }
    }

    /// All that is said of the package `name`, in any spelling that its ecosystem allows.
    pub(crate) fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Statement> {
        self.statements.iter().filter(move |said| said.ecosystem.same_name(&said.name, name))
    }
}
