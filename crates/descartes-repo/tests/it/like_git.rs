//! Over generated repositories and ignore rules, the files that are read are those that git lists.

use std::collections::BTreeSet;

use descartes_core::evidence::Evidence;
use fastrand::Rng;

use crate::project::{Project, git};

const FOLDERS: [&str; 7] = ["", "src/", "src/gen/", "Build/", "a b/", "{x,y}/", "x/é/"];
const NAMES: [&str; 9] =
    ["a.rs", "B.rs", "c.log", "d.LOG", "7.tmp", "!e", "#f", "g.{log,tmp}", "h "];
#[rustfmt::skip]
const RULES: [&str; 24] = [
    "*.log", "*.LOG", "*.{log,tmp}", "{x,y}/", "build/", "/src", "gen", "**/gen/**", "src/**/*.rs", "/*", "*", "*/",
    "[[:digit:]].*", "[a-c].*", "[!a].rs", "?.rs", "\\!e", "\\#f", "h\\ ", "a b", "a.rs  ", "x/**", "[", "é/",
];
/// Git lists these, and they are never evidence.
const EXCEPTIONS: [&str; 2] = ["src/.env", "docs/plans/old.md"];

fn rules(rng: &mut Rng) -> String {
    let rule =
        |_| format!("{}{}\n", ["", "", "!"][rng.usize(..3)], RULES[rng.usize(..RULES.len())]);
    (0..3).map(rule).collect()
}

fn generate(rng: &mut Rng) -> (Project, BTreeSet<String>) {
    let project = Project::with(&[]);
    git(&project, &["init"]);
    let path = |_| [FOLDERS[rng.usize(..FOLDERS.len())], NAMES[rng.usize(..NAMES.len())]].concat();
    let mut paths: BTreeSet<_> = (0..14).map(path).collect();
    paths.extend(EXCEPTIONS.map(String::from));
    paths.iter().for_each(|path| project.write(path, "needle"));
    let tracked = paths.iter().map(String::as_str).filter(|_| rng.u8(..5) == 0);
    git(&project, &Vec::from_iter(["add", "--"].into_iter().chain(tracked)));
    for file in [".gitignore", "src/.gitignore", ".git/info/exclude", ".git/own"] {
        project.write(file, if rng.bool() { rules(rng) } else { String::new() });
    }
    git(&project, &["config", "core.excludesFile", ".git/own"]);
    git(&project, &["config", "core.ignoreCase", ["true", "false"][rng.usize(..2)]]);
    git(&project, &["update-index", ["--split-index", "--no-split-index"][rng.usize(..2)]]);
    (project, paths)
}

#[test]
fn counts_and_reads_see_the_files_that_git_lists() {
    let (mut seen, mut hidden) = (0, 0);
    for seed in 0..40 {
        let (project, paths) = generate(&mut Rng::with_seed(seed));
        let listed =
            git(&project, &["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
        let listed =
            listed.split('\0').filter(|it| paths.contains(*it) && !EXCEPTIONS.contains(it));
        let listed = BTreeSet::from_iter(listed);

        let tally = project.count("needle", None);
        assert_eq!((tally.count, tally.unread), (listed.len(), 0), "seed {seed}");
        assert!(tally.hits.iter().all(|hit| listed.contains(&*hit.source)), "seed {seed}");
        // A citation is trimmed, so a name that ends with a space cannot be cited.
        for path in paths.iter().filter(|path| !path.ends_with(' ')) {
            assert_eq!(
                project.sources.read(path).is_ok(),
                listed.contains(&**path),
                "seed {seed}: {path}"
            );
        }
        (seen, hidden) = (seen + listed.len(), hidden + paths.len() - listed.len());
    }
    assert!(seen > 100 && hidden > 200, "{seen} seen and {hidden} hidden");
}
