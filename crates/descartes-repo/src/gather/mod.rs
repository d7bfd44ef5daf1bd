//! Puts a topic to the context, the repository or its dependencies, and accounts for what was not
//! searched.

mod coverage;

use std::sync::Arc;

use descartes_core::evidence::{Gathered, PlanFilter, Realm, Topic};

use self::coverage::Coverage;
use crate::deps::{self, Installed};
use crate::files::{Listing, Tree, WITHOUT_GIT};
use crate::rank::{self, Candidate, Context, Entry, Index, Query};
use crate::repository::Project;

/// One in so many passages for a topic about the project's code may come from a dependency.
const BORROWED_SHARE: usize = 3;

pub(crate) fn gather(
    project: Option<Project<'_>>,
    contexts: &[Arc<Context>],
    topic: &Topic,
    filter: &PlanFilter,
) -> Gathered {
    let (text, query) = (topic.query(), Query::new(topic));
    let sections: Vec<_> = contexts.iter().map(|context| context.sections(filter)).collect();
    let mut candidates: Vec<_> =
        sections.iter().flat_map(|own| own.iter()).map(Candidate::Section).collect();
    if topic.realm != Realm::Code {
        let packages =
            project.map(|project| NamedPackages::of(project, &project.tree.list(), &text));
        return packages.unwrap_or_default().search(candidates, &query, topic.limit, filter);
    }

    let mut gathered = Gathered::default();
    gathered.searched.extend(contexts.iter().map(|context| format!("the {}", context.source())));
    let Some(project @ Project { repository, tree }) = project else {
        gathered.passages = rank::search(&candidates, &query, topic.limit, filter);
        return gathered;
    };
    let files = Indexed::new(tree, tree.list(), &repository.indexes.project);
    files.offer(tree, None, &mut candidates, &mut gathered);
    gathered.passages = rank::search(&candidates, &query, topic.limit, filter);

    // A name that the project never writes may belong to a dependency that the topic names.
    let absent = rank::absent_names(&candidates, &text);
    if !absent.is_empty() && may_name_a_package(&text, &candidates) {
        let packages = NamedPackages::of(project, &files.listing, &text);
        let limit = topic.limit.div_ceil(BORROWED_SHARE);
        let mut borrowed = packages.search(Vec::new(), &query, limit, filter);
        borrowed.passages.retain(|passage| absent.iter().any(|name| passage.text.contains(name)));
        if !borrowed.passages.is_empty() {
            gathered.passages.truncate(topic.limit - borrowed.passages.len());
            gathered.passages.append(&mut borrowed.passages);
            gathered.searched.append(&mut borrowed.searched);
        }
    }
    gathered
}

/// Whether a manifest has a word that `text` writes as code. Asking the index spares parsing them.
fn may_name_a_package(text: &str, candidates: &[Candidate<'_>]) -> bool {
    let manifests = candidates.iter().filter(|file| file.path().is_some_and(deps::is_manifest));
    let manifests: Vec<_> = manifests.collect();
    // Part by part, since code writes `serde_json` where a manifest may have `serde-json`.
    deps::code_words(text).any(|word| {
        let parts: Vec<_> = word.split(['_', '-', '.', '/']).map(rank::holds).collect();
        manifests.iter().any(|manifest| parts.iter().all(|is_in| is_in(manifest)))
    })
}

/// The dependencies that a query names.
#[derive(Default)]
struct NamedPackages {
    installed: Vec<(Installed, Indexed)>,
    /// Why each of the others cannot be searched.
    warnings: Vec<String>,
}

impl NamedPackages {
    fn of(project: Project<'_>, listing: &Listing, query: &str) -> Self {
        let mut named = Self::default();
        for found in project.dependencies(listing).named_in(query) {
            match found {
                Ok(package) => {
                    let index = project.repository.indexes.of_package(package.label());
                    let files = Indexed::new(package.tree(), package.list(), &index);
                    named.installed.push((package, files));
                }
                Err(why) => named.warnings.push(format!("A dependency was not searched: {why}.")),
            }
        }
        named
    }

    /// Ranks the packages' files together with other `candidates`.
    fn search<'a>(
        &'a self,
        mut candidates: Vec<Candidate<'a>>,
        query: &Query,
        limit: usize,
        filter: &PlanFilter,
    ) -> Gathered {
        let mut gathered = Gathered::default();
        gathered.warnings.clone_from(&self.warnings);
        for (package, files) in &self.installed {
            files.offer(package.tree(), Some(package), &mut candidates, &mut gathered);
        }
        gathered.passages = rank::search(&candidates, query, limit, filter);
        gathered
    }
}

/// A tree's files, and the index entry of each.
struct Indexed {
    listing: Listing,
    entries: Vec<Arc<Entry>>,
}

impl Indexed {
    fn new(tree: Tree<'_>, listing: Listing, index: &Index) -> Self {
        Self { entries: index.refresh(tree, &listing.files), listing }
    }

    /// Adds the files that can be ranked to `candidates`, and an account of all to `gathered`.
    fn offer<'a>(
        &'a self,
        tree: Tree<'a>,
        package: Option<&'a Installed>,
        candidates: &mut Vec<Candidate<'a>>,
        gathered: &mut Gathered,
    ) {
        let mut coverage = Coverage::default();
        for (file, entry) in self.listing.files.iter().zip(&self.entries) {
            match entry.terms(tree, file) {
                Ok(terms) => {
                    coverage.ranked += 1;
                    candidates.push(Candidate::File { tree, package, file, terms });
                }
                Err(error) => coverage.note_unread(&file.path, error),
            }
        }
        for skipped in &self.listing.skipped {
            coverage.note_skipped(&skipped.path, &skipped.why);
        }
        if self.listing.lacks_git {
            gathered.warnings.push(format!("In the root, {WITHOUT_GIT}."));
        }
        let label = package.map(Installed::label);
        gathered.searched.extend(coverage.summary(label.as_deref().unwrap_or("the repository")));
        gathered.warnings.extend(coverage.warnings().into_iter().map(|warning| match &label {
            Some(label) => format!("In {label}: {warning}"),
            None => warning,
        }));
    }
}
