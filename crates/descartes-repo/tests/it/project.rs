//! A temporary project, and short ways to ask about it.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use descartes_core::evidence::{Evidence, Gathered, PlanFilter, Realm, Search, Tally, Topic};
use descartes_repo::{Repository, Sources, UserPaths};
use tempfile::TempDir;

pub(crate) const PLAN: &str = "# Billing\n\n- Call the existing settle_invoice helper on payment.\n\
    - Keep the ledger in one table for now.\n- Send a receipt to the customer afterwards.\n";

pub(crate) struct Project {
    folder: TempDir,
    pub(crate) sources: Sources,
}

impl Project {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let sources =
            Sources::new(Some(Repository::open_with(folder.path(), UserPaths::default()).unwrap()));
        let project = Self { folder, sources };
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// The same folder, for a user whose tools keep their files at `user`.
    pub(crate) fn for_user(mut self, user: UserPaths) -> Self {
        self.sources = Sources::new(Repository::open_with(self.folder.path(), user).ok());
        self
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub(crate) fn count(&self, literal: &str, within: Option<&str>) -> Tally {
        self.tally(&Search::lines(literal, within.map(str::to_owned)))
    }

    pub(crate) fn tally(&self, search: &Search) -> Tally {
        self.sources.count(search, &PlanFilter::default()).unwrap()
    }

    pub(crate) fn gather(&self, question: &str) -> Gathered {
        gather(&self.sources, question)
    }

    /// The source of each passage found, best first.
    pub(crate) fn ranking(&self, question: &str) -> Vec<String> {
        self.gather(question).passages.into_iter().map(|passage| passage.source).collect()
    }

    pub(crate) fn refusal(&self, source: &str) -> String {
        self.sources.read(source).unwrap_err().to_string()
    }
}

pub(crate) fn gather(sources: &Sources, question: &str) -> Gathered {
    sources.gather(&Topic::new(Realm::Code, question, 6), &PlanFilter::default()).unwrap()
}

/// Runs git in the project, with none of the user's settings, and returns what it printed.
pub(crate) fn git(project: &Project, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    git.env_clear().envs(env::vars_os().filter(|(name, _)| name == "PATH"));
    git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_LITERAL_PATHSPECS", "1");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    let output = git.current_dir(project.path("")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

/// A seeded random value, so that no key-shaped text stands in the source.
pub(crate) fn random(seed: u64, len: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| rng.alphanumeric()).collect()
}

/// Writes both lists of paths to a new project: the first is refused as secret, the second read.
pub(crate) fn assert_told_apart(secret: &str, evidence: &str) -> Project {
    let project = Project::with(&[]);
    for path in secret.split(' ') {
        project.write(path, "needle");
        assert!(project.refusal(path).contains("it is a secret file"), "{path}");
    }
    for path in evidence.split(' ') {
        project.write(path, "needle");
        assert!(project.sources.read(path).is_ok(), "{path}");
    }
    project
}
