//! Literal searches. A count can prove absence, so whatever it could not see is counted too.

use std::fmt;
use std::sync::Arc;

use descartes_core::Failure;
use descartes_core::evidence::{PlanFilter, Scope, Search, Tally, Target};
use descartes_plan::masks::MASK;
use memchr::memmem::Finder;

use crate::deps::{self, Dependencies, Installed};
use crate::files::{Listing, Skip, Skipped, Tree, enter_read};
use crate::mask::may_hide;
use crate::mask_secrets;
use crate::rank::Context;
use crate::repository::Project;

pub(crate) fn count(
    project: Option<Project<'_>>,
    contexts: &[Arc<Context>],
    search: &Search,
    filter: &PlanFilter,
) -> Result<Tally, Failure> {
    if search.literal.is_empty() || search.literal.contains(['\n', '\r']) {
        return Err(Failure::new("`search` is empty or spans lines; give a part of one line"));
    }
    if search.literal.contains(MASK) {
        return Err(Failure::new("a secret cannot be searched for; give the name beside it"));
    }
    let listing = project.map(|project| project.tree.list()).unwrap_or_default();
    if let (Some(project), Some(within)) = (project, &search.within)
        && deps::is_address(within)
    {
        let scope = search.scope()?;
        // A project may track its packages, or have a `registry/src` of its own.
        if !listing.files.iter().any(|file| scope.contains(&file.path)) {
            return count_in_dependency(&project.dependencies(&listing), within, search, filter);
        }
    }
    count_listed(project.map(|project| project.tree), listing, contexts, search, filter)
}

fn count_in_dependency(
    dependencies: &Dependencies<'_>,
    within: &str,
    search: &Search,
    filter: &PlanFilter,
) -> Result<Tally, Failure> {
    let refuse = |why: &dyn fmt::Display| {
        Failure::new(mask_secrets(&format!("cannot search `{within}`: {why}")))
    };
    let (package, glob) = dependencies.resolve(within).map_err(|why| refuse(&why))?;
    let tally = count_in_package(&package, &glob, search, filter)?;
    if tally.count == 0 && glob.is_empty() {
        for companion in dependencies.companions(&package) {
            if let Some(hit) = count_in_package(&companion, "", search, filter)?.hits.first() {
                return Err(refuse(&format_args!(
                    "part of its API lives in another package, which has `{}` at {}:{}",
                    search.literal, hit.source, hit.line
                )));
            }
        }
    }
    Ok(tally)
}

fn count_in_package(
    package: &Installed,
    glob: &str,
    search: &Search,
    filter: &PlanFilter,
) -> Result<Tally, Failure> {
    let mut search = search.clone();
    let is_anchored = glob.contains('/') && !glob.starts_with('*');
    search.within = Some(if is_anchored { package.full_path(glob) } else { glob.to_owned() });
    let scope = search.scope()?;
    let listing = package.list();
    let unseen = package.unseen(&listing, &scope, glob);
    let mut tally = count_listed(Some(package.tree()), listing, &[], &search, filter)?;
    if tally.count == 0 && search.target == Target::Lines {
        tally.unread += unseen;
    }
    let sources = tally.hits.iter_mut().map(|hit| &mut hit.source).chain(&mut tally.named_file);
    sources.for_each(|source| *source = package.source(source));
    tally.package = Some(package.source("").trim_end_matches('/').to_owned());
    Ok(tally)
}

fn count_listed(
    tree: Option<Tree<'_>>,
    mut listing: Listing,
    contexts: &[Arc<Context>],
    search: &Search,
    filter: &PlanFilter,
) -> Result<Tally, Failure> {
    let scope = search.scope()?;
    listing.files.retain(|file| scope.contains(&file.path));
    listing.skipped.retain(|skipped| reaches(search, &scope, skipped));

    let mut tally = search.tally();
    let files = listing.files.iter().map(|file| &file.path);
    let mut paths = files.chain(listing.skipped.iter().map(|skipped| &skipped.path));
    tally.named_file = paths.find(|path| search.names_path(path)).cloned();
    if search.target == Target::Paths {
        count_paths(&listing, search, &mut tally);
        return Ok(tally);
    }
    let lines = Lines { literal: Finder::new(&search.literal), filter };
    for context in contexts.iter().filter(|context| scope.contains(context.source())) {
        tally.searched += 1;
        // A run keeps its contexts masked, so no search sees what they had there.
        tally.unread += usize::from(may_hide(context.text(), &search.literal));
        lines.record(context.source(), context.text(), &mut tally);
    }
    if let Some(tree) = tree {
        lines.count_files(tree, &listing, &mut tally);
    }
    for skipped in &listing.skipped {
        match &skipped.why {
            // A count in `vendor` is about the packages there, which this search does not enter.
            Skip::Installed if search.within.as_deref().is_some_and(deps::is_address) => {
                tally.unread += 1;
            }
            // The scope takes in this text by the link, but the search will not meet it.
            Skip::Alias(target) if scope.contains(&skipped.path) && !scope.contains(target) => {
                tally.unread += 1;
                tally.name_gap(&skipped.path, "a link to what the scope leaves out");
            }
            _ => skipped.enter_in(&mut tally),
        }
    }
    Ok(tally)
}

/// Whether the scope covers a skipped file, or may cover something in a skipped folder.
fn reaches(search: &Search, scope: &Scope, skipped: &Skipped) -> bool {
    let may_enter = |glob: &String| {
        let glob = glob.trim().replace('\\', "/");
        let glob = glob.trim_start_matches("./").trim_matches('/');
        let fixed = glob.split(['*', '?', '[', '{']).next().unwrap_or_default();
        !glob.contains('/') || skipped.path.starts_with(fixed) || is_under(fixed, &skipped.path)
    };
    scope.contains(&skipped.path) || (skipped.is_folder && search.within.iter().any(may_enter))
}

fn is_under(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

fn count_paths(listing: &Listing, search: &Search, tally: &mut Tally) {
    (tally.searched, tally.excluded) = (listing.files.len(), listing.skipped.len());
    for file in listing.files.iter().filter(|file| search.names_path(&file.path)) {
        tally.record(&file.path, 0, "");
    }
    // A path that is only out of sight must not pass for absent.
    let wanted = search.literal.trim().trim_start_matches("./");
    let hides_it = |skipped: &&Skipped| {
        search.names_path(&skipped.path)
            || is_under(wanted, &skipped.path)
            || skipped.may_hold(wanted)
    };
    if let Some(skipped) = listing.skipped.iter().find(hides_it).filter(|_| tally.count == 0) {
        tally.unread = 1;
        skipped.name_gap_in(tally);
    }
}

/// Finds the lines that hold a literal, outside copies of the plan.
struct Lines<'a> {
    literal: Finder<'a>,
    filter: &'a PlanFilter,
}

impl Lines<'_> {
    fn count_files(&self, tree: Tree<'_>, listing: &Listing, tally: &mut Tally) {
        let counts = tree.scan(&listing.files, |_, text| self.count(text));
        for (file, count) in listing.files.iter().zip(counts) {
            // Masking is dear, so only the files whose hits are kept are read again to be quoted.
            let keeps_hits = tally.hits.len() == tally.count;
            let counted = count.and_then(|count| {
                if count > 0 && keeps_hits {
                    self.record(&file.path, &tree.text(file)?, tally);
                } else {
                    tally.count += count;
                }
                Ok(())
            });
            enter_read(&file.path, &counted, tally);
        }
    }

    fn is_in(&self, text: &str) -> bool {
        self.literal.find(text.as_bytes()).is_some()
    }

    fn count(&self, text: &str) -> usize {
        if !self.is_in(text) {
            return 0;
        }
        self.filter.apply(text).lines().filter(|line| self.is_in(line)).count()
    }

    /// Matches the real text and quotes the masked one: a masked key is still there.
    fn record(&self, source: &str, text: &str, tally: &mut Tally) {
        if !self.is_in(text) {
            return;
        }
        let text = self.filter.apply(text);
        for (number, (line, masked)) in (1..).zip(text.lines().zip(mask_secrets(&text).lines())) {
            if self.is_in(line) {
                tally.record(source, number, masked);
            }
        }
    }
}
