//! Lists a tree, on all cores, without following links.

use std::fs::{self, DirEntry};
use std::io;
use std::path::Path;

use rayon::iter::Either;
use rayon::prelude::*;

use super::ignores::Ignores;
use super::{File, Listing, Skip, Skipped, Stamp, Tree};
use crate::git::{self, Listed};

impl Tree<'_> {
    /// Lists what is under the root now. No file is opened but those with ignore rules.
    pub(crate) fn list(&self) -> Listing {
        self.list_some(&|_, _| true, usize::MAX)
    }

    /// Lists the paths that `keep` takes, which is also told whether each is a folder. It goes no
    /// deeper once it has `enough` files.
    pub(crate) fn list_some(
        &self,
        keep: &(impl Fn(&str, bool) -> bool + Sync),
        enough: usize,
    ) -> Listing {
        let mut listing = Listing::default();
        let root = self.repository(String::new(), self.outer_ignores(self.root));
        listing.lacks_git = root.ignores.lacks_git();
        self.descend(vec![root], keep, enough, &mut listing);
        let projects = self.ignored_projects(&mut listing).into_iter();
        let projects = projects.map(|(path, ignores)| self.repository(path, ignores));
        self.descend(projects.collect(), keep, enough, &mut listing);
        self.note_links_to_ignored(&mut listing);
        listing.files.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
        listing.skipped.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        listing
    }

    fn descend(
        &self,
        mut level: Vec<Folder>,
        keep: &(impl Fn(&str, bool) -> bool + Sync),
        enough: usize,
        listing: &mut Listing,
    ) {
        while !level.is_empty() && listing.files.len() < enough {
            let entries: Vec<_> = level.par_drain(..).map(|folder| self.entries(folder)).collect();
            for entry in entries.into_iter().flatten() {
                match entry {
                    _ if !entry.is_kept_by(keep) => {}
                    Entry::File(file) => listing.files.push(file),
                    Entry::Folder(folder) => level.push(folder),
                    Entry::Skipped(Skipped { why: Skip::VersionControl, .. }) => {}
                    Entry::Skipped(skipped) => listing.skipped.push(skipped),
                }
            }
        }
    }

    /// The folder at which the walk enters a repository.
    fn repository(&self, path: String, ignores: Ignores) -> Folder {
        let absent = ignores.listed().into_iter().flat_map(Listed::not_checked_out);
        let absent = absent.filter_map(|(absolute, is_folder)| {
            let path = self.name_of(&absolute)?;
            let why = self.refusal(&path, &absolute, is_folder, &ignores).unwrap_or(Skip::Absent);
            Some(Skipped { path, is_folder, why })
        });
        Folder { path, absent: absent.collect(), ignores }
    }

    /// Lists just `paths`, which are sorted, in a tree that has no ignore rules.
    pub(crate) fn list_only(&self, paths: &[String]) -> Listing {
        let (files, skipped) = paths.par_iter().cloned().partition_map(|path| {
            let absolute = self.root.join(&path);
            let refusal = self.refusal(&path, &absolute, false, &Ignores::default());
            let why = match (refusal, fs::metadata(&absolute)) {
                (Some(why), _) => why,
                (None, Err(_)) => Skip::Unreadable,
                (None, Ok(metadata)) => match self.link(&absolute) {
                    Skip::Alias(target) if target == path && metadata.is_file() => {
                        return Either::Left(File { path, stamp: Stamp::of(&metadata) });
                    }
                    why => why,
                },
            };
            Either::Right(Skipped { path, is_folder: false, why })
        });
        Listing { files, skipped, lacks_git: false }
    }

    fn entries(&self, folder: Folder) -> Vec<Entry> {
        let absolute = self.root.join(&folder.path);
        let Ok(entries) = fs::read_dir(&absolute).and_then(Iterator::collect::<io::Result<Vec<_>>>)
        else {
            let is_ignored = folder.ignores.listed().is_some() && git::is_ignored(&absolute);
            let (path, why) =
                (folder.path, if is_ignored { Skip::Ignored } else { Skip::Unreadable });
            return vec![Entry::Skipped(Skipped { path, is_folder: true, why })];
        };
        let ignores = self.ignores_in(&absolute, &folder.ignores);
        let entries = entries.iter().map(|entry| self.classify(&folder.path, entry, &ignores));
        entries.chain(folder.absent.into_iter().map(Entry::Skipped)).collect()
    }

    fn classify(&self, folder: &str, entry: &DirEntry, ignores: &Ignores) -> Entry {
        let name = entry.file_name();
        let path =
            [folder, if folder.is_empty() { "" } else { "/" }, &name.to_string_lossy()].concat();
        let absolute = entry.path();
        let metadata = entry.metadata();
        let mut is_folder = metadata.as_ref().is_ok_and(fs::Metadata::is_dir);
        let why = match (self.admit_entry(&path, &absolute, is_folder, ignores), metadata) {
            (Err(why), _) => why,
            // A name that is not Unicode cannot be cited.
            (Ok(_), Ok(_)) if name.to_str().is_none() => Skip::Unreadable,
            (Ok(Some(own)), Ok(_)) => return Entry::Folder(self.repository(path, own)),
            (Ok(None), Ok(_)) if is_folder => {
                let ignores = ignores.clone();
                return Entry::Folder(Folder { path, ignores, absent: Vec::new() });
            }
            (Ok(None), Ok(metadata)) if metadata.is_file() => {
                return Entry::File(File { path, stamp: Stamp::of(&metadata) });
            }
            (Ok(None), Ok(metadata)) if metadata.is_symlink() => {
                is_folder = absolute.is_dir();
                match self.link(&absolute) {
                    Skip::Outside if self.may_be_own_code(&path, is_folder) => Skip::LinkedCode,
                    why => why,
                }
            }
            (Ok(None), Ok(_)) => Skip::Special,
            (Ok(_), Err(_)) => Skip::Unreadable,
        };
        Entry::Skipped(Skipped { path, is_folder, why })
    }

    fn link(&self, link: &Path) -> Skip {
        match fs::canonicalize(link) {
            Ok(target) => self.name_of(&target).map_or(Skip::Outside, Skip::Alias),
            Err(_) => Skip::Special,
        }
    }
}

/// A folder still to be listed, and the rules that reach it from above.
struct Folder {
    path: String,
    ignores: Ignores,
    /// What git has under it, and the disk does not.
    absent: Vec<Skipped>,
}

enum Entry {
    File(File),
    Folder(Folder),
    Skipped(Skipped),
}

impl Entry {
    fn is_kept_by(&self, keep: impl Fn(&str, bool) -> bool) -> bool {
        match self {
            Self::File(file) => keep(&file.path, false),
            Self::Folder(folder) => keep(&folder.path, true),
            Self::Skipped(skipped) => keep(&skipped.path, skipped.is_folder),
        }
    }
}
