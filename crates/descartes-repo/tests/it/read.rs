//! What may be read, and why not.

use descartes_core::evidence::Evidence;
use descartes_repo::{Repository, Sources, UserPaths};

use crate::project::{Project, assert_told_apart, gather, random};

#[test]
fn every_spelling_of_a_path_gives_the_listed_name() {
    let project = Project::with(&[("src/café menu.rs", "one\r\ntwo\r\n")]);
    let absolute = project.path("src/café menu.rs");
    let spellings = ["src/café menu.rs", r".\src\café menu.rs", "src/../src/café menu.rs"];
    for source in spellings.into_iter().chain(absolute.to_str()) {
        let document = project.sources.read(source).unwrap();
        assert_eq!((&*document.source, &*document.text), ("src/café menu.rs", "one\r\ntwo\r\n"));
    }
}

#[test]
fn variants_and_backups_of_secret_files_are_secret_but_source_files_are_not() {
    let secret = "secrets.prod.yaml app.secrets.json prod-credentials.ini secrets.yml.orig \
        prod.env.bak app.env.local .env~ server.key.2024-01-31 id_rsa_old terraform.tfstate.backup \
        .docker/config.json ci/.docker/config.json.bak .config/gh/hosts.yml";
    let evidence = "secrets.py secrets.prod.ts secrets.py.bak credentials_test.go config.env.js \
        secrets.example.yaml prod.env.sample scan-secrets.yml docs/secrets.md .docker/Dockerfile \
        config.json config.prod.yaml bin/env";
    let project = assert_told_apart(secret, evidence);
    assert_eq!(project.count("needle", None).count, evidence.split(' ').count());
}

#[test]
fn reads_counts_and_searches_agree_on_what_is_evidence() {
    let refused = [
        ("build/out.js", "ignored"),
        ("src/debug.log", "ignored"),
        ("src/local.rs", "ignored"),
        (".env", "secret"),
        ("api/.env.production", "secret"),
        ("deploy/server.pem", "secret"),
        ("docs/plans/old.md", "a plan"),
        (".plans/next.txt", "a plan"),
        ("TODO.md", "a plan"),
        ("library/lib.rs", "nested repository"),
        ("library/.git/config", "nested repository"),
        ("logo.png", "binary"),
    ];
    let evidence = [".env.example", ".github/ci.yml", "src/keep.log", "src/plans/pricing.rs"];
    let mut project = Project::with(&[
        (".gitignore", "build/\r\n*.log\r\n"),
        ("src/.gitignore", "!keep.log\n/local.rs"),
    ]);
    for path in refused.iter().map(|(path, _)| path).chain(&evidence) {
        project.write(path, "needle");
    }
    project.write("logo.png", b"\x89PNG\0\0\0needle");
    project.sources = project.sources.clone().without_file(&project.path("TODO.md"));

    for (path, why) in refused {
        assert!(project.refusal(path).contains(why), "{}", project.refusal(path));
    }
    for path in evidence {
        assert_eq!(project.sources.read(path).unwrap().text, "needle");
    }
    let tally = project.count("needle", None);
    assert_eq!(Vec::from_iter(tally.hits.iter().map(|hit| &hit.source)), evidence);
    assert_eq!((tally.searched, tally.excluded, tally.unread), (6, 11, 0));
    let mut ranked = project.ranking("needle");
    ranked.sort();
    assert_eq!(ranked, evidence);
}

#[test]
fn a_failure_says_why() {
    let project = Project::with(&[("src/lib.rs", "code")]);
    let outside = Project::with(&[("notes.txt", "private")]);
    assert!(project.refusal("src/gone.rs").contains("no such file"));
    assert!(project.refusal("src").contains("folder"));
    assert!(project.refusal("context").contains("no context"));
    assert!(project.refusal("../notes.txt").contains("outside the root"));
    for name in ["notes.txt", "gone.txt"] {
        assert!(project.refusal(outside.path(name).to_str().unwrap()).contains("outside the root"));
    }
    assert!(Sources::new(None).read("a.rs").unwrap_err().to_string().contains("no repository"));
    assert!(Repository::open(&project.path("gone")).unwrap_err().to_string().contains("gone"));
    assert!(Repository::open(&project.path("src/lib.rs")).is_err());
}

#[test]
fn rules_above_the_root_hold_only_inside_a_git_repository() {
    let project = Project::with(&[
        (".gitignore", "*.gen\n/scratch"),
        ("app/a.gen", "x"),
        ("scratch/a.gen", "x"),
    ]);
    let open = |root: &str| Repository::open_with(&project.path(root), UserPaths::default());
    let is_read = |root: &str| Sources::new(open(root).ok()).read("a.gen").is_ok();
    assert!(is_read("app"));
    project.write(".git/info/exclude", "private.rs");
    project.write("private.rs", "x");
    assert!(!is_read("app"));
    assert!(is_read("scratch"));
    assert!(project.refusal("private.rs").contains("ignored"));
    assert!(project.refusal(".git/info/exclude").contains("version-control"));
}

#[test]
fn a_key_in_code_or_context_is_counted_and_never_shown() {
    let key = random(1, 40);
    let line = format!("client = connect('ghp_{key}')");
    let mut project = Project::with(&[("app.py", &line)]);
    project.sources = project.sources.clone().with_context(line);
    let tally = project.count("ghp_", None);
    assert_eq!(tally.count, 2);
    let sources = &project.sources;
    let shown = (
        tally,
        sources.read("app.py"),
        sources.read("context"),
        gather(sources, "connect"),
        sources,
    );
    let shown = format!("{shown:?}");
    assert_eq!(shown.matches("connect('[masked]')").count(), 6);
    assert!(!shown.contains(&key));
}

#[test]
fn the_users_own_ignore_file_holds() {
    let home = Project::with(&[("ignore", "*.private")]);
    let project = Project::with(&[(".git/HEAD", ""), ("notes.private", "x")]);
    assert!(project.sources.read("notes.private").is_ok());
    let mut user = UserPaths::default();
    user.git_ignore = Some(home.path("ignore"));
    assert!(project.for_user(user).refusal("notes.private").contains("ignored"));
}

#[test]
fn a_tracked_file_is_evidence_even_if_a_rule_matches_it() {
    let long = format!("build/{}.rs", "a".repeat(150));
    let tracked = [".env", "a.gen", &long, "build/deep/kept.rs"];
    let untracked = ["b.gen", "build/deep/out.rs", "build/deeper/out.rs"];
    for (version, hash) in [("2", "sha1"), ("3", "sha256"), ("4", "sha1")] {
        let project = Project::with(&[(".gitignore", "*.gen\nbuild/\n.env")]);
        tracked.iter().chain(&untracked).for_each(|path| project.write(path, "needle"));
        let git = |args: &[&str]| {
            let mut git = std::process::Command::new("git");
            git.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH"));
            assert!(
                git.current_dir(project.path("")).args(args).output().unwrap().status.success()
            );
        };
        git(&["init", "--object-format", hash]);
        git(&[&["add", "--force"], &tracked[..]].concat());
        // Only an entry like this one has the longer form that version 3 brought.
        git(&["add", if version == "2" { "--" } else { "--intent-to-add" }, ".gitignore"]);
        git(&["update-index", "--index-version", version]);

        let hits = project.count("needle", None).hits;
        assert_eq!(Vec::from_iter(hits.iter().map(|hit| &hit.source)), tracked[1..]);
        assert!(project.sources.read("build/deep/kept.rs").is_ok());
        assert!(project.refusal("build/deep/out.rs").contains("ignored"));
        assert!(project.refusal(".env").contains("secret"));
        project.write(".git/index", b"DIRC\0\0\0\x04\xFF\xFF\xFF\xFFcut short");
        assert_eq!(project.count("needle", None).count, 0);
    }
}
