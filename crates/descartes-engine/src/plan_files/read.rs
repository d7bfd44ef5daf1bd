//! Reads the files, folders and indexes that a caller names as one plan.

use std::fmt::Display;
use std::path::{Component, Path, PathBuf};

use descartes_core::{BriefError, limits, without_marked_block};
use descartes_plan::files::{self, MOST_FILES};

use super::find::find_plan;
use super::{PlanPaths, parts_in, slashed};
use crate::mask::Mask;
use crate::types::caller::Reach;
use crate::types::words::first_few;
use crate::workspace::PLAN_PATH;
use crate::{Error, Settings};

/// How many files a warning names.
const MOST_NAMED: usize = 5;

pub(crate) struct Reader<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) mask: &'a Mask,
    pub(crate) root: Option<&'a Path>,
    pub(crate) reach: &'a Reach,
}

/// A plan as a caller gives it.
#[derive(Clone, Debug)]
pub(crate) enum GivenPlan {
    Text(String),
    Files(Vec<PathBuf>),
}

/// A plan as it was on disk.
pub(crate) struct ReadPlan {
    /// With secrets masked.
    pub(crate) text: String,
    pub(crate) paths: PlanPaths,
    pub(crate) warnings: Vec<String>,
}

/// What the caller's paths lead to, as canonical paths.
#[derive(Default)]
struct Found {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
    left_out: Vec<PathBuf>,
}

impl Reader<'_> {
    pub(crate) fn take(&self, plan: GivenPlan) -> Result<ReadPlan, Error> {
        match plan {
            GivenPlan::Files(named) => self.read(&named),
            GivenPlan::Text(text) if text.len() > limits::PLAN_BYTES => {
                Err(BriefError::TooLarge(text.len()).into())
            }
            GivenPlan::Text(text) => Ok(self.single(None, &text)),
        }
    }

    fn read(&self, named: &[PathBuf]) -> Result<ReadPlan, Error> {
        if named.len() > MOST_FILES {
            return Err(too_many(named.len()));
        }
        let mut found = Found::default();
        for path in named {
            let (file, canonical) = find_plan(self.settings, path, self.root, self.reach)?;
            match canonical {
                Some(folder) if folder.is_dir() => self.add_folder(path, folder, &mut found)?,
                // A pattern in a shell names these along with the plan.
                Some(file) if named.len() > 1 && files::is_record(&slashed(&file)) => {
                    found.left_out.push(file);
                }
                Some(file) => {
                    let text = text_of(&file, path)?;
                    let parts = self.indexed(&file, &text)?;
                    if named.len() == 1 && parts.is_empty() {
                        return Ok(self.single(Some(file), &text));
                    }
                    found.files.extend(std::iter::once(file).chain(parts));
                }
                None => {
                    let text = text_of(&file, path)?;
                    return match named {
                        [_] => Ok(self.single(None, &text)),
                        _ => Err(refuse(path, "has a path that is not Unicode: rename it")),
                    };
                }
            }
        }
        self.join(found)
    }

    fn single(&self, file: Option<PathBuf>, text: &str) -> ReadPlan {
        let (name, mut warnings) = (file.as_deref().map(|file| self.shown(file)), Vec::new());
        let text = self.mask.plan(text, name.as_deref(), &mut warnings);
        ReadPlan { text, paths: PlanPaths { single: file, ..PlanPaths::default() }, warnings }
    }

    fn add_folder(&self, named: &Path, folder: PathBuf, found: &mut Found) -> Result<(), Error> {
        let holds_root = self.root.is_some_and(|root| root.starts_with(&folder));
        if holds_root || folder.join(".git").exists() {
            let why = "is a whole repository: name the plan's own folder, or its files";
            return Err(refuse(named, why));
        }
        let contents = parts_in(&folder).map_err(|cause| refuse(named, cause))?;
        if contents.parts.is_empty() {
            let why = "is not a file, and holds no plan text (.md, .markdown, .mdx, .rst or \
                .adoc): name the plan's file or folder";
            return Err(refuse(named, why));
        }
        if contents.parts.len() > MOST_FILES {
            return Err(too_many(contents.parts.len()));
        }
        let parts = contents.parts.iter().map(|part| self.resolve(part, &folder));
        let parts: Vec<_> = parts.collect::<Result<_, _>>()?;
        // An index knows the order better than the names do.
        if let Some(index) = parts.first().filter(|it| files::is_index_name(&slashed(it))) {
            found.files.push(index.clone());
            found.files.extend(self.indexed(index, &text_of(index, index)?)?);
        }
        found.files.extend(parts);
        found.left_out.extend(contents.others);
        found.folders.push(folder);
        Ok(())
    }

    /// The parts that `file` stands for, if it is an index.
    fn indexed(&self, file: &Path, text: &str) -> Result<Vec<PathBuf>, Error> {
        let folder = file.parent().unwrap_or(file);
        let parts = files::indexed_parts(&slashed(file), &without_marked_block(text));
        let mut parts: Vec<_> = parts.iter().map(|part| folder.join(part)).collect();
        parts.retain(|part| !files::is_record(&slashed(part)));
        // Then it lists what is yet to be written.
        if !parts.iter().any(|part| part.exists()) {
            return Ok(Vec::new());
        }
        if let Some(absent) = parts.iter().find(|part| !part.exists()) {
            let why = format!("lists {}, which does not exist: correct the link", absent.display());
            return Err(refuse(file, why));
        }
        parts.iter().map(|part| self.resolve(part, folder)).collect()
    }

    /// The caller did not name this file, so a link may not bring in just anything.
    fn resolve(&self, part: &Path, folder: &Path) -> Result<PathBuf, Error> {
        let file = part.canonicalize();
        let file = file.map_err(|cause| refuse(part, format!("cannot be read ({cause})")))?;
        if !file.starts_with(folder) && !self.root.is_some_and(|root| file.starts_with(root)) {
            Err(refuse(part, "is a link that leaves the plan's folder and the root: copy it in"))
        } else if !files::is_text(&slashed(&file)) {
            Err(refuse(part, "is a link to a file that is no plan text: remove it"))
        } else {
            Ok(file)
        }
    }

    fn join(&self, Found { files: all, folders, left_out }: Found) -> Result<ReadPlan, Error> {
        let mut paths = Vec::new();
        for file in all {
            if paths.contains(&file) {
                continue;
            }
            paths.push(file);
            if paths.len() > MOST_FILES {
                return Err(too_many(format_args!("over {MOST_FILES}")));
            }
        }
        let layout = |file: &PathBuf| files::layout_folder(&slashed(file)).map(str::to_owned);
        let first = paths.first().and_then(layout);
        if first.is_some() && paths.iter().all(|file| layout(file) == first) {
            files::sort(&mut paths, |file| slashed(file));
        }

        let (mut parts, mut warnings) = (Vec::new(), Vec::new());
        if !left_out.is_empty() {
            let names = first_few(left_out.iter().map(|file| self.shown(file)), MOST_NAMED);
            warnings.push(format!("not read as part of the plan: {names}"));
        }
        for file in paths {
            let text =
                self.mask.plan(&text_of(&file, &file)?, Some(&self.shown(&file)), &mut warnings);
            if !text.trim().is_empty() {
                parts.push((self.name(&file)?, text, file));
            }
        }
        if let [(_, text, file)] = &parts[..] {
            let paths = PlanPaths { single: Some(file.clone()), joined: Vec::new(), folders };
            return Ok(ReadPlan { text: text.clone(), paths, warnings });
        }
        if parts.iter().all(|(_, text, _)| without_marked_block(text).trim().is_empty()) {
            let problem = "holds no plan text, only blank files or records of finished work";
            return Err(Error::invalid(PLAN_PATH, format!("{problem}: name the plan's files")));
        }
        if let Some((.., file)) = parts.iter().find(|(_, text, _)| files::has_boundary(text)) {
            let why = "has a `<!-- descartes:file … -->` line, which marks where a file starts: \
                remove that line, or pass this file alone";
            return Err(refuse(file, why));
        }
        let text = files::join(parts.iter().map(|(name, text, _)| (&**name, &**text)));
        if text.len() > limits::PLAN_BYTES {
            let (count, size) = (parts.len(), text.len());
            let problem =
                format!("the {count} files have {size} bytes and the limit is 1 MiB: name fewer");
            return Err(Error::invalid(PLAN_PATH, problem));
        }
        let joined = parts.into_iter().map(|(.., file)| file).collect();
        Ok(ReadPlan { text, paths: PlanPaths { single: None, joined, folders }, warnings })
    }

    fn name(&self, file: &Path) -> Result<String, Error> {
        let name = self.shown(file);
        if file.to_str().is_some() && files::is_fit_name(&name) {
            return Ok(name);
        }
        let why = "has a name with a control character, `-->` or bytes that are not Unicode";
        Err(Error::invalid(PLAN_PATH, format!("{file:?} {why}: rename it")))
    }

    /// The way to `file` from the root, so that no more of the user's folders goes to a model.
    fn shown(&self, file: &Path) -> String {
        let mut ancestors = self.root.into_iter().flat_map(Path::ancestors).enumerate();
        let way = ancestors.find_map(|(steps, above)| {
            let up: PathBuf = std::iter::repeat_n(Component::ParentDir, steps).collect();
            Some(up.join(file.strip_prefix(above).ok()?))
        });
        self.mask.text(&slashed(way.as_deref().unwrap_or(file)))
    }
}

fn text_of(file: &Path, shown: &Path) -> Result<String, Error> {
    descartes_repo::read_text(file, limits::PLAN_BYTES)
        .map_err(|cause| Error::invalid(PLAN_PATH, format!("{}: {cause}", shown.display())))
}

fn refuse(path: &Path, why: impl Display) -> Error {
    Error::invalid(PLAN_PATH, format!("{} {why}", path.display()))
}

fn too_many(count: impl Display) -> Error {
    let remedy = "name one plan's folder, or its files";
    let problem = format!("that is {count} files, and a plan has at most {MOST_FILES}: {remedy}");
    Error::invalid(PLAN_PATH, problem)
}
