//! Which folders are read for a plan. The server, the gate and the commands all ask here.

use std::path::{Path, PathBuf};

use descartes_repo::{outermost_project, project_of, worktrees_of};

use crate::settings::folders::{expand_home, launch_root, root_around, usable_root};
use crate::types::caller::Reach;
use crate::{Error, Settings};

/// The argument that names a plan on disk.
pub(crate) const PLAN_PATH: &str = "plan_path";

/// Each of the tools that take a plan has its own name for the text.
pub(crate) const PASS_THE_TEXT: &str = "pass the plan's text as `prompt` (to `check`, as `plan`)";

/// A root, and the folders beside it. All are canonical.
#[derive(Clone, Debug)]
pub(crate) struct Workspace {
    pub(crate) root: PathBuf,
    pub(crate) added: Vec<PathBuf>,
}

impl Workspace {
    /// The workspace whose root is `requested`, or else the usual one. `None` reads no files.
    pub(crate) fn of_call(
        settings: &Settings,
        requested: Option<&Path>,
        reach: &Reach,
    ) -> Result<Option<Self>, Error> {
        let named = named_folders(settings, reach);
        let root = match requested.filter(|path| !path.as_os_str().is_empty()) {
            None => named.first().cloned(),
            Some(path) if path == Path::new("none") => None,
            Some(path) => {
                let folder = locate(path, settings.root.as_deref(), settings, reach);
                let root = usable_root(&folder, settings.user_home.as_deref())
                    .map_err(|problem| Error::invalid("root", problem))?;
                confine("root", &root, settings, reach)?;
                Some(root)
            }
        };
        Ok(root.map(|root| Self::around(root, &named)))
    }

    /// With no repository there is nothing to find, which must not read as "nothing is wrong".
    pub(crate) fn required(
        settings: &Settings,
        requested: Option<&Path>,
        reach: &Reach,
    ) -> Result<Self, Error> {
        Self::of_call(settings, requested, reach)?.ok_or_else(|| {
            let remedy = match reach {
                Reach::Anywhere => "name the project's folder with --root or DESCARTES_ROOT",
                Reach::Workspace(_) => {
                    "start the server with DESCARTES_ROOT set to the project's folder"
                }
            };
            Error::invalid("root", format!("there is no repository to look in: {remedy}"))
        })
    }

    /// The workspace of an agent whose shell is in `folder`. That may be a worktree, a submodule or an
    /// added folder, and only a worktree takes the project's place.
    pub(crate) fn of_agent(settings: &Settings, folder: Option<&Path>) -> Result<Self, Error> {
        let home = settings.user_home.as_deref();
        let is_configured = settings.root != launch_root(home);
        let usable = |folder: &Path| usable_root(folder, home);
        let host_project = settings.host.project.as_deref().and_then(|it| root_around(it, home));
        let here = folder.map(|it| usable(it).or_else(|why| host_project.clone().ok_or(why)));
        let here = match here {
            Some(Ok(here)) if !settings.declines_root => here,
            Some(Err(problem)) if !is_configured => return Err(Error::invalid("root", problem)),
            _ => return Self::required(settings, None, &Reach::Anywhere),
        };
        let own_project = usable(&outermost_project(&here)).unwrap_or_else(|_| here.clone());
        let project = if is_configured { settings.root.clone() } else { host_project };
        let project = project.unwrap_or_else(|| own_project.clone());
        // A project that is a folder of its repository is meant from anywhere in that checkout.
        let is_part = project_of(&project) != project;
        let holders = worktrees_of(&project)
            .into_iter()
            .filter(|copy| here.starts_with(copy) || (is_part && project_of(copy) == own_project));
        // A worktree may lie inside the main checkout, so the deepest one counts.
        let root = holders.max_by_key(|copy| copy.iter().count());
        let mut named = settings.host.added.clone();
        named.extend([project.clone(), own_project]);
        Ok(Self::around(root.unwrap_or(project), &named))
    }

    /// Adds the folders that were `named`, but for the root's own project and its other checkouts.
    /// A root that is in none of them is another project, and has nothing added.
    fn around(root: PathBuf, named: &[PathBuf]) -> Self {
        let mut added = Vec::new();
        if named.len() <= 1 {
            return Self { root, added };
        }
        let copies = worktrees_of(&root);
        let holds_a_copy = |folder: &&PathBuf| copies.iter().any(|it| it.starts_with(folder));
        let Some(own) = named.iter().filter(holds_a_copy).max_by_key(|it| it.iter().count()) else {
            return Self { root, added };
        };
        let projects = Vec::from_iter(copies.iter().map(|it| project_of(it)));
        let is_own = |folder: &PathBuf| {
            let is_in_project = projects.iter().any(|it| folder.starts_with(it));
            folder == own
                || (is_in_project && (holds_a_copy(&folder) || !folder.starts_with(&root)))
        };
        let mut others = Vec::from_iter(named.iter().filter(|it| !is_own(it)));
        others.sort();
        for folder in others {
            if folder.starts_with(&root) || !added.iter().any(|known| folder.starts_with(known)) {
                added.push(folder.clone());
            }
        }
        added.dedup();
        Self { root, added }
    }
}

/// The folders that the user or the client has named, the usual root first.
fn named_folders(settings: &Settings, reach: &Reach) -> Vec<PathBuf> {
    let declared = match reach {
        Reach::Workspace(roots) => roots.as_slice(),
        Reach::Anywhere => &[],
    };
    let declared =
        declared.iter().filter_map(|it| usable_root(it, settings.user_home.as_deref()).ok());
    let named = settings.root.iter().cloned().chain(declared).chain(settings.host.added.clone());
    named.filter(|_| !settings.declines_root).collect()
}

/// An agent's relative paths start at `base`, since it does not know where the server was launched.
pub(crate) fn locate(
    path: &Path,
    base: Option<&Path>,
    settings: &Settings,
    reach: &Reach,
) -> PathBuf {
    let path = expand_home(path, settings.user_home.as_deref());
    match (reach, base) {
        (Reach::Workspace(_), Some(base)) => base.join(path),
        _ => path,
    }
}

/// Refuses a canonical `path` that the caller may not reach.
pub(crate) fn confine(
    field: &str,
    path: &Path,
    settings: &Settings,
    reach: &Reach,
) -> Result<(), Error> {
    let named = named_folders(settings, reach);
    let is_named = named.iter().any(|folder| path.starts_with(folder));
    if matches!(reach, Reach::Anywhere) || is_named || is_in_worktree(path, &named) {
        return Ok(());
    }
    let problem = match named.first() {
        Some(root) => format!("is outside this server's root, {}", root.display()),
        None => "is out of reach, because this server has no root".into(),
    };
    let remedy = match field {
        PLAN_PATH => PASS_THE_TEXT,
        _ => "start the server with a DESCARTES_ROOT that holds it",
    };
    Err(Error::invalid(field, format!("{} {problem}: {remedy}", path.display())))
}

/// Whether `path` is in one of the `named` folders, as another checkout of its repository has it.
fn is_in_worktree(path: &Path, named: &[PathBuf]) -> bool {
    let top = project_of(path.parent().filter(|_| path.is_file()).unwrap_or(path));
    let is_named_in = |copy: &PathBuf| {
        let mut inside = named.iter().filter_map(|folder| folder.strip_prefix(copy).ok());
        inside.any(|folder| path.starts_with(top.join(folder)))
    };
    // Both sides are asked, since git may list only one of two checkouts from the other's.
    top.join(".git").exists()
        && (worktrees_of(top).iter().any(is_named_in)
            || named.iter().flat_map(|it| worktrees_of(it)).any(|copy| path.starts_with(copy)))
}
