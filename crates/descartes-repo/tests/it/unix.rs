//! Links, pipes and permissions.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use descartes_core::evidence::Evidence;

use crate::project::Project;

#[test]
fn links_reach_nothing_that_a_path_could_not() {
    let outside = Project::with(&[("notes.txt", "needle outside")]);
    let project =
        Project::with(&[(".env", "needle=secret"), ("src/a.rs", "needle"), ("web/b.js", "")]);
    symlink(outside.path("notes.txt"), project.path("notes.txt")).unwrap();
    symlink(outside.path(""), project.path("away")).unwrap();
    symlink(".env", project.path("settings.txt")).unwrap();
    symlink("../src/a.rs", project.path("web/a.rs")).unwrap();
    symlink(".", project.path("loop")).unwrap();

    assert!(project.refusal("notes.txt").contains("outside the root"));
    assert!(project.refusal("away/notes.txt").contains("outside the root"));
    assert!(project.refusal("settings.txt").contains("secret"));
    assert_eq!(project.sources.read("web/a.rs").unwrap().source, "src/a.rs");
    assert_eq!(project.ranking("needle"), ["src/a.rs"]);
    let tally = project.count("needle", None);
    assert_eq!((tally.count, tally.excluded, tally.is_complete()), (1, 6, true));
    assert!(!project.count("needle", Some("web")).is_complete());
}

#[test]
fn a_pipe_is_never_opened() {
    let project = Project::with(&[("a.rs", "needle")]);
    let pipes = [project.path("pipe"), project.path(".gitignore")];
    assert!(Command::new("mkfifo").args(pipes).status().unwrap().success());
    assert_eq!(project.ranking("needle"), ["a.rs"]);
    assert_eq!(project.count("needle", None).excluded, 2);
    assert!(project.refusal("pipe").contains("a pipe"));
}

#[test]
fn what_cannot_be_read_makes_a_count_incomplete() {
    let project =
        Project::with(&[("src/a.rs", "code"), ("shut.rs", "needle"), ("shut/b.rs", "needle")]);
    let set_mode = |mode| {
        for path in ["shut.rs", "shut"] {
            fs::set_permissions(project.path(path), Permissions::from_mode(mode)).unwrap();
        }
    };
    set_mode(0o000);
    // Permissions do not bind the superuser.
    if fs::read(project.path("shut.rs")).is_err() {
        assert_eq!(project.count("needle", None).unread, 2);
        assert_eq!(project.count("needle", Some("*.rs")).unread, 2);
        assert!(project.count("needle", Some("src/*.rs")).is_complete());
        assert_eq!(
            project.gather("needle").warnings,
            ["Unreadable, so not searched: shut.rs, shut."]
        );
    }
    set_mode(0o700);
    assert_eq!(project.ranking("needle").len(), 2);
}
