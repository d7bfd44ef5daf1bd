//! Files that history changes along with a plan's, as real git tells it.

use std::process::Command;
use std::{env, fs};

use descartes_repo::{Repository, Sources, UserPaths};

use super::{paths, related, summary};
use crate::project::{Project, git};

const PLAN: &str = "Modify `fetch_rows()` in `src/db.rs`.";
const PAIR: [&str; 2] = ["src/db.rs", "schema.sql"];

/// A repository with an empty first commit, and then one that changes each list of files.
fn with_history(commits: &[&[&str]]) -> Project {
    let project = Project::with(&[]);
    git(&project, &["init"]);
    git(&project, &["commit", "--allow-empty", "-m", "Start"]);
    for (number, files) in commits.iter().enumerate() {
        files.iter().for_each(|path| project.write(path, format!("version {number}\n")));
        git(&project, &["add", "."]);
        git(&project, &["commit", "-m", "Change"]);
    }
    project
}

fn open(project: &Project, folder: &str) -> Repository {
    Repository::open_with(&project.path(folder), UserPaths::default()).unwrap()
}

#[test]
fn a_habit_ties_but_chance_noise_and_deleted_files_do_not() {
    let habit = ["src/db.rs", "größe 1.sql", "README.md", "Cargo.lock", "gone.rs", ".env"];
    let project = with_history(&[&habit, &habit, &["src/db.rs", "once.rs"], &["once.rs"]]);
    fs::remove_file(project.path("gone.rs")).unwrap();
    assert_eq!(
        summary(&project.sources, PLAN),
        ["größe 1.sql [] changed with src/db.rs in 2 commits"]
    );
    assert!(related(&project.sources, PLAN).gaps.is_empty());
}

#[test]
fn a_rare_companion_of_a_busy_file_needs_a_name_too() {
    let project = with_history(&[&[&PAIR[..]; 2][..], &[&PAIR[..1]; 6]].concat());
    assert!(paths(&project.sources, PLAN).is_empty());
    project.write("schema.sql", "select fetch_rows();\n");
    assert!(summary(&project.sources, PLAN)[0].ends_with("in 2 commits"));
}

#[test]
fn a_file_with_both_ties_comes_first() {
    let habit = ["src/db.rs", "a.sql", "z.rs"];
    let project = with_history(&[&habit, &habit]);
    project.write("b.rs", "fetch_rows();\n");
    project.write("z.rs", "fetch_rows();\n");
    assert_eq!(paths(&project.sources, PLAN), ["z.rs", "b.rs", "a.sql"]);
    assert_eq!(
        summary(&project.sources, PLAN)[0],
        "z.rs [1] uses `fetch_rows`; changed with src/db.rs in 2 commits"
    );
}

#[test]
fn a_subfolder_has_its_own_paths_and_sweeps_are_measured_whole() {
    let others: Vec<_> = (0..40).map(|number| format!("lib/{number}.rs")).collect();
    let mut sweep = vec!["app/src/db.rs", "app/swept.rs"];
    sweep.extend(others.iter().map(String::as_str));
    let habit = ["app/src/db.rs", "app/schema.sql", "outside.rs"];
    let project = with_history(&[&sweep, &sweep, &habit, &habit]);
    git(&project, &["config", "diff.relative", "true"]);
    git(&project, &["config", "log.follow", "true"]);
    assert_eq!(
        summary(&Sources::new(Some(open(&project, "app"))), PLAN),
        ["schema.sql [] changed with src/db.rs in 2 commits"]
    );
    assert_eq!(open(&project, "app").commit(), Some(git(&project, &["rev-parse", "HEAD"])));
}

#[test]
fn an_absent_shallow_or_damaged_history_is_a_gap() {
    let gaps = |project: &Project| related(&project.sources, PLAN).gaps.join("; ");
    let project = Project::with(&[]);
    assert_eq!(gaps(&project), "no history was read: the folder is not in a git repository");
    assert_eq!(open(&project, "").commit(), None);
    git(&project, &["init"]);
    assert_eq!(gaps(&project), "no history was read: the repository has no commit");
    assert_eq!(open(&project, "").commit(), None);

    let (origin, clone) = (with_history(&[&PAIR, &PAIR]), Project::with(&[]));
    git(&clone, &["clone", "--no-local", "--depth=1", origin.path("").to_str().unwrap(), "."]);
    assert_eq!(gaps(&clone), "the history is shallow: older commits were not read");
    origin.write(".git/config", "[broken");
    assert!(gaps(&origin).contains("git could not read it"));
}

#[test]
fn what_a_partial_clone_lacks_is_not_fetched() {
    let (origin, clone) = (with_history(&[&PAIR, &PAIR]), Project::with(&[]));
    git(&origin, &["config", "uploadpack.allowFilter", "true"]);
    git(
        &clone,
        &["clone", "--no-local", "--filter=tree:0", origin.path("").to_str().unwrap(), "."],
    );
    let before = git(&clone, &["count-objects", "-v"]);
    assert!(related(&clone.sources, PLAN).gaps[0].contains("git could not read it"));
    assert_eq!(git(&clone, &["count-objects", "-v"]), before);
}

#[cfg(unix)]
#[test]
fn no_program_that_the_repository_names_is_run() {
    use std::os::unix::fs::PermissionsExt;

    let project = with_history(&[&PAIR, &PAIR]);
    // Only a signed commit would have its signature checked.
    let signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\n";
    let signed = git(&project, &["cat-file", "commit", "HEAD"]).replacen("\n\n", signature, 1);
    project.write(".git/signed", signed);
    let signed = git(&project, &["hash-object", "-w", "-t", "commit", ".git/signed"]);
    git(&project, &["update-ref", "HEAD", &signed]);

    let program = project.path(".git/program");
    project.write(".git/program", "#!/bin/sh\ntouch \"$0.ran\"\n");
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    project.write(".git/info/attributes", "* diff=own\n");
    git(&project, &["config", "log.showSignature", "true"]);
    let keys = "gpg.program core.pager pager.log diff.external diff.own.textconv core.fsmonitor";
    keys.split(' ').for_each(|key| _ = git(&project, &["config", key, program.to_str().unwrap()]));

    assert_eq!(paths(&project.sources, PLAN), ["schema.sql"]);
    assert!(!project.path(".git/program.ran").exists());
    git(&project, &["log", "-1"]);
    assert!(project.path(".git/program.ran").exists(), "a plain `git log` does run it");
}

/// A test cannot change its own environment, so this one starts itself again with another.
#[test]
fn the_environment_cannot_redirect_git_and_may_lack_it() {
    const ROOT: &str = "DESCARTES_TEST_ROOT";
    const OUTCOME: &str = "DESCARTES_TEST_OUTCOME";
    if let (Some(root), Ok(outcome)) = (env::var_os(ROOT), env::var(OUTCOME)) {
        let sources = Sources::new(Repository::open_with(root.as_ref(), UserPaths::default()).ok());
        return assert_eq!(
            [paths(&sources, PLAN), related(&sources, PLAN).gaps].concat(),
            [outcome]
        );
    }
    let (project, other) = (with_history(&[&PAIR, &PAIR]), with_history(&[]));
    for (variable, value, outcome) in [
        ("GIT_DIR", other.path(".git"), "schema.sql"),
        ("PATH", other.path(""), "no history was read: git is not installed"),
    ] {
        let mut test = Command::new(env::current_exe().unwrap());
        test.arg("the_environment_cannot_redirect_git").env(variable, value);
        let output = test.env(ROOT, project.path("")).env(OUTCOME, outcome).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"), "{output:?}");
    }
}
