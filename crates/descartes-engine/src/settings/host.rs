//! The folders that Claude Code, or the user, has named besides the root.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::folders::{expand_home, usable_root};
use super::vars::Vars;

const ADDED: &str = "DESCARTES_ADDED_FOLDERS";
const LARGEST_SETTINGS_BYTES: usize = 4 << 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct Host {
    /// Where Claude Code was started.
    pub(crate) project: Option<PathBuf>,
    /// Where it keeps plans.
    pub(crate) plans: Vec<PathBuf>,
    /// Canonical, and each fit to be a root.
    pub(crate) added: Vec<PathBuf>,
}

impl Host {
    pub(super) fn read(vars: &mut Vars, user_home: Option<&Path>) -> Self {
        let config = vars.path("CLAUDE_CONFIG_DIR");
        let config = config.or_else(|| Some(vars.user_home()?.join(".claude")));
        let project = vars.path("CLAUDE_PROJECT_DIR").and_then(|it| it.canonicalize().ok());
        let mut host = Self::default();
        host.plans.extend(config.iter().map(|folder| folder.join("plans")));
        for folder in env::split_paths(&vars.text(ADDED).unwrap_or_default()) {
            match usable_root(&expand_home(&folder, user_home), user_home) {
                Ok(folder) => host.added.push(folder),
                Err(_) if folder.as_os_str().is_empty() => {}
                Err(problem) => vars.warn(format!("a folder of {ADDED} was not used: {problem}")),
            }
        }

        // A repository's own settings count only under Claude Code, which has asked whether to trust it.
        let own = project.iter().map(|folder| folder.join(".claude"));
        let own = own.flat_map(|it| [it.join("settings.json"), it.join("settings.local.json")]);
        let base = project.clone().or_else(|| env::current_dir().ok()).unwrap_or_default();
        let path_of =
            |value: &Value| Some(base.join(expand_home(Path::new(value.as_str()?), user_home)));
        let usable = |folder: &Path| usable_root(folder, user_home).ok();
        for file in config.iter().map(|folder| folder.join("settings.json")).chain(own) {
            let text = descartes_repo::read_text(&file, LARGEST_SETTINGS_BYTES).unwrap_or_default();
            let settings: Value = serde_json::from_str(&text).unwrap_or_default();
            // It may not exist until the first plan is written.
            let plans = path_of(&settings["plansDirectory"]);
            host.plans.extend(plans.filter(|it| !it.exists() || usable(it).is_some()));
            let added = settings["permissions"]["additionalDirectories"].as_array();
            let added = added.filter(|_| project.is_some()).into_iter().flatten();
            host.added.extend(added.filter_map(|value| usable(&path_of(value)?)));
        }
        Self { project, ..host }
    }
}
