//! `apply`, on files as people save and change them.

use std::thread;
use std::time::Instant;

use super::*;
use crate::project::{self, TRUTH, refutation, revised_plan};
use crate::workspace::assert_has;

/// A finished run that corrects [`project::PLAN`], in whatever way `plan.md` holds it.
fn corrected(project: &Project) -> String {
    agent::doubt(project, refutation()).run
}

/// A finished run that makes these edits.
fn edited(project: &Project, edits: &[(&str, &str)]) -> String {
    let mut pass = refutation();
    pass["edits"] = edits
        .iter()
        .map(|(find, replace)| json!({"find": find, "replace": replace, "because": ["expiry"]}))
        .collect();
    let done = agent::doubt(project, pass);
    assert_eq!(done.result["edits"].as_array().unwrap().len(), edits.len(), "{}", done.result);
    done.run
}

#[test]
fn a_dry_run_prints_the_diff_and_a_second_apply_changes_nothing() {
    let project = Project::new();
    let run = corrected(&project);
    let diff = project.run(&["apply", &run, "--dry-run"]).stdout;
    assert_has(&diff, "-1. Entries expire after an hour.\n+1. Entries expire after a minute.\n");
    assert_eq!(read(&project, "plan.md"), project::PLAN);

    assert_eq!(project.run(&["apply", &run]).stdout, "Wrote 1 edit to plan.md.\n");
    assert_eq!(project.json(&["apply", &run])["files"], json!([]));
    assert_eq!(
        (read(&project, "plan.md"), read(&project, "src/cache.rs")),
        (revised_plan(), TRUTH.into())
    );
    assert_eq!(project.run(&["verdict", &run]).code, Some(0));
}

#[test]
fn the_encoding_the_mark_and_the_line_endings_stay() {
    let savers: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
    ];
    let plan = format!("{}\nThe café is très réputé.\n", project::PLAN);
    for save in savers {
        let project = Project::new();
        project.write("plan.md", save(&plan));
        let run = edited(&project, &[("an hour.", "a minute.\n   Say so.")]);
        assert_eq!(project.run(&["apply", &run]).code, Some(0));
        assert_eq!(
            fs::read(project.path("plan.md")).unwrap(),
            save(&plan.replace("an hour.", "a minute.\n   Say so."))
        );
        assert_eq!(project.run(&["verdict", &run]).code, Some(0));
    }
}

#[cfg(unix)]
#[test]
fn permissions_and_a_link_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new();
    fs::rename(project.path("plan.md"), project.path("real.md")).unwrap();
    symlink("real.md", project.path("plan.md")).unwrap();
    let run = corrected(&project);
    let set = |mode| {
        fs::set_permissions(project.path("real.md"), fs::Permissions::from_mode(mode)).unwrap()
    };
    set(0o444);
    project.run(&["apply", &run]).assert_refused("read-only");
    set(0o664);
    project.run(&["apply", &run]);
    assert_eq!(fs::metadata(project.path("real.md")).unwrap().permissions().mode() & 0o777, 0o664);
    assert!(project.path("plan.md").is_symlink() && read(&project, "real.md") == revised_plan());
}

#[test]
fn later_changes_stay_and_the_user_hears_that_nobody_doubted_them() {
    let project = Project::new();
    let run = edited(&project, &[("an hour.\n2.", "a minute.\n2.")]);
    let later = |plan: &str| format!("{plan}3. Tell the team.\n").replace('\n', "\r\n");
    project.write("plan.md", later(project::PLAN));
    let applied = project.run(&["apply", &run]);
    assert_eq!((applied.code, read(&project, "plan.md")), (Some(0), later(&revised_plan())));
    assert_has(applied.stdout, "not approved as it stands");
}

#[test]
fn an_edit_that_no_longer_fits_changes_nothing() {
    let project = Project::new();
    let run =
        edited(&project, &[("Refresh them first", "Refresh them last"), ("an hour", "a minute")]);
    for (changed, why) in
        [("two hours", r#"no longer has "an hour""#), ("an hour, yes an hour", "more than once")]
    {
        let plan = project::PLAN.replace("an hour", changed);
        project.write("plan.md", &plan);
        project.run(&["apply", &run]).assert_refused(why);
        assert_eq!(read(&project, "plan.md"), plan);
    }
    fs::remove_file(project.path("plan.md")).unwrap();
    project.run(&["apply", &run]).assert_refused("no such file");
}

#[test]
fn edits_that_build_on_each_other_are_made_once_from_wherever_the_file_stands() {
    let edits = [
        ("an hour", "an hour or so, at most"),
        (" or so, at most", " or less"),
        ("Refresh them first", "Refresh them"),
        ("", "3. Count the misses."),
        ("the misses", "all hits"),
    ];
    let project = Project::new();
    let run = edited(&project, &edits);
    let (wanted, mut plan) =
        (project.run(&["report", &run, "--plan"]).stdout, project::PLAN.to_owned());
    for (find, replace) in edits.into_iter().chain([("# Cache", "# Cache")]) {
        project.write("plan.md", &plan);
        let applied = project.run(&["apply", &run]);
        assert_eq!(read(&project, "plan.md"), wanted, "from {plan:?}: {applied:?}");
        plan = if find.is_empty() {
            format!("{plan}{replace}\n")
        } else {
            plan.replace(find, replace)
        };
    }
}

#[test]
fn an_edit_is_not_made_again_after_the_user_ticks_or_rewords_it() {
    let project = Project::new();
    let run = edited(&project, &[("an hour", "an hour at most"), ("", "- [ ] Count the misses.")]);
    project.run(&["apply", &run]);
    let theirs = read(&project, "plan.md").replace("[ ]", "[x]").replace("at most", "at worst");
    project.write("plan.md", &theirs);
    project.run(&["apply", &run]);
    assert_eq!(read(&project, "plan.md"), theirs);
}

#[test]
fn a_secret_stays_in_the_file_and_out_of_the_diff() {
    let (project, secret) = (Project::new(), format!("ghp_{}", "aB3dE5fG7hJ9".repeat(3)));
    project.write("plan.md", format!("{}3. Log in with {secret}.\n", project::PLAN));
    let run = corrected(&project);
    let diff = project.run(&["apply", &run, "--dry-run"]).stdout;
    assert!(diff.contains("Log in with") && !diff.contains(&secret), "{diff}");
    project.run(&["apply", &run]);
    assert_eq!(read(&project, "plan.md"), format!("{}3. Log in with {secret}.\n", revised_plan()));
}

#[test]
fn doubt_with_apply_keeps_one_block_and_needs_a_file() {
    let project = Project::new();
    project.write("plan.md", "# Purge\n\n1. Delete the old table.\n2. Migrate all users.\n");
    let blocks = || read(&project, "plan.md").matches("descartes:begin").count();
    let waiting = project.run(&["doubt", "plan.md", "--apply", "--engine=host"]);
    assert!(waiting.stderr.contains("nothing was written") && blocks() == 0, "{waiting:?}");
    for _ in 0..2 {
        assert_eq!((project.run(&["doubt", "plan.md", "--apply"]).code, blocks()), (Some(1), 1));
    }
    project
        .pipe(project::PLAN, &["doubt", "-", "--apply"])
        .assert_refused("needs the plan in a file");
    let piped = project.pipe(project::PLAN, &["doubt", "-", "--format=json"]).json();
    project
        .run(&["apply", piped["run_id"].as_str().unwrap()])
        .assert_refused("was given no plan file");
}

#[test]
fn each_file_of_a_plan_is_whole_after_a_kill_and_the_next_apply_finishes() {
    let project = Project::new();
    let filler = "Some words that a half-written file would lack.\n".repeat(20);
    let (old, new) = (["an hour", "them first"], ["a minute", "them last"]);
    let files = |words: [&str; 2]| {
        [
            format!("# Cache\n\n1. Entries expire after {}.\n\n{filler}", words[0]),
            format!("# Next\n\n2. Refresh {}.\n", words[1]),
        ]
    };
    let (names, mut random) = (["work/1.md", "work/2.md"], fastrand::Rng::with_seed(1641));
    let reset = || names.iter().zip(files(old)).for_each(|(name, text)| project.write(name, text));
    reset();
    let started = project.json(&["doubt", "work", "--engine=host"]);
    let (run, mut pass) = (started["run_id"].as_str().unwrap(), refutation());
    pass["edits"] = (0..2)
        .map(|at| json!({"find": old[at], "replace": new[at], "because": ["expiry"]}))
        .collect();
    project.pipe(project::reply_to(&started, pass), &["step", run]);
    agent::finish(&project, run);

    project.write(names[1], "# Next\n\n2. Drop them.\n");
    project.run(&["apply", run]).assert_refused("2.md cannot take an edit");
    assert_eq!(read(&project, names[0]), files(old)[0]);

    reset();
    let start = Instant::now();
    project.run(&["apply", run]);
    let span = start.elapsed();
    for round in 0..12 {
        reset();
        // No kill is sure to land between the two files.
        if round == 0 {
            project.write(names[0], &files(new)[0]);
        }
        let mut child = project.command(&["apply", run]).spawn().unwrap();
        thread::sleep(span.mul_f64(random.f64()));
        let _ = child.kill();
        child.wait().unwrap();
        for (index, name) in names.iter().enumerate() {
            assert!(
                [old, new].iter().any(|it| read(&project, name) == files(*it)[index]),
                "{name}"
            );
        }
        assert_eq!(project.run(&["apply", run]).code, Some(0));
        assert_eq!(names.map(|name| read(&project, name)), files(new));
    }
}
