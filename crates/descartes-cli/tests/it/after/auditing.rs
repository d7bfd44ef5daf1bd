//! `audit`, on builds that keep to their plans and builds that leave them.

use super::*;
use crate::client::{Client, LEGACY};
use crate::workspace::{assert_has, statuses};

fn audit(project: &Project, plan: &str) -> Value {
    project.pipe(plan, &["audit", "-", "--base", "base", "--format", "json"]).json()
}

/// Each finding as `status reference`, less those that are built.
fn faults(project: &Project, plan: &str) -> Vec<String> {
    statuses(&audit(project, plan)).into_iter().filter(|it| !it.starts_with("built")).collect()
}

#[test]
fn unstaged_staged_and_committed_work_count_alike_and_nothing_is_written() {
    let project = repository();
    let all = [
        "REPORT_LIFETIME_SECONDS",
        "ends_at()",
        "reports/config.py",
        "reports/expiry.py",
        "reports/legacy.py",
        "send_link()",
    ];
    // Saving a file as it was, or with other line endings, builds nothing.
    project.write("reports/config.py", CONFIG);
    project.write("reports/mail.py", MAIL.replace('\n', "\r\n"));
    let index = fs::read(project.path(".git/index")).unwrap();
    assert_eq!(faults(&project, PLAN), all.map(|name| format!("not_built {name}")));
    assert_eq!(fs::read(project.path(".git/index")).unwrap(), index);

    build(&project);
    for next in ["add --all", "commit --message Build", "status"] {
        assert_eq!(statuses(&audit(&project, PLAN)), all.map(|name| format!("built {name}")));
        git(&project, "", next);
    }
}

#[test]
fn a_file_that_lacks_its_function_is_not_built_though_a_comment_or_a_caller_has_it() {
    let project = repository();
    build(&project);
    for stub in ["", "# TODO: ends_at\n", "\"\"\"Will hold\nends_at soon.\"\"\"\n"] {
        project.write("reports/expiry.py", format!("{stub}DAY = 86400\n"));
        assert_eq!(faults(&project, PLAN), ["not_built ends_at()"], "{stub}");
    }
    project.write("reports/expiry.py", "def end_at(start):\n    return start\n");
    assert_eq!(faults(&project, PLAN), ["unsure ends_at()"]);
}

#[test]
fn a_change_elsewhere_in_a_file_does_not_build_its_function() {
    let project = repository();
    project.write("reports/mail.py", format!("{MAIL}\n\ndef sign():\n    return 1\n"));
    assert_eq!(
        faults(&project, "Update `send_link()` in `reports/mail.py`."),
        ["not_built send_link()"]
    );
    assert_eq!(
        faults(&project, "Remove `send_link()` from `reports/mail.py`."),
        ["not_built send_link()"]
    );
    project.write("reports/mail.py", "def sign():\n    return 1\n");
    assert_eq!(faults(&project, "Remove `send_link()` from `reports/mail.py`."), [""; 0]);
}

#[test]
fn a_body_that_does_nothing_is_a_stub() {
    let cases = [
        ("py", "def sync(start):\n    pass", "unsure"),
        ("py", "async def sync(start: list[int] = ids[1:]) -> int: ...", "unsure"),
        ("py", "def sync(start: int):\n    raise NotImplementedError", "unsure"),
        ("rs", "fn sync(start: u64) -> u64 { todo!() }", "unsure"),
        ("go", "func sync() {\n\tpanic(\"todo\")\n}", "unsure"),
        ("js", "function sync() {\n  throw new Error(`Todo: wire up`);\n}", "unsure"),
        ("go", "func sync() error {\n\treturn run(context.TODO())\n}", "built"),
        ("py", "def sync(store):\n    return store.filter(status=\"todo\")", "built"),
        ("kt", "fun sync() {\n    TODO()\n}", "unsure"),
        ("py", "def sync(store):\n    return [todo.id for todo in store.todos]", "built"),
        ("py", "def sync(password): return hash(password)", "built"),
        ("js", "function sync(items) {\n  return [...items];\n}", "built"),
        ("py", "class sync(Exception):\n    pass", "built"),
    ];
    for (ending, code, status) in cases {
        let project = repository();
        project.write(&format!("reports/expiry.{ending}"), format!("{code}\n"));
        let found = statuses(&audit(&project, "Add a function `sync()`."));
        assert_eq!(found, [format!("{status} sync()")], "{code}");
    }
}

#[test]
fn a_stub_a_tests_copy_or_another_owners_method_is_not_taken_for_the_work() {
    let project = repository();
    project.write("reports/expiry.py", "def ends_at(start):\n    raise NotImplementedError\n");
    project.write("tests/test_sign.py", "def sign_link(link):\n    return link\n");
    let classes =
        "class Link:\n    def to_dict(self):\n        return {}\n\nclass Mail:\n    size = 1\n";
    project.write("reports/mail.py", format!("{MAIL}\n{classes}"));
    let plan = "\
1. Create `reports/expiry.py` with `ends_at()`.
2. Add a `sign_link()` function.
3. Add `Link.to_dict()`.
4. Add `Mail.to_dict()`.

See `reports/mail.py` and `tests/test_sign.py`.
";
    let expected = ["unsure Mail.to_dict()", "unsure ends_at()", "unsure sign_link()"];
    assert_eq!(faults(&project, plan), expected);
}

#[test]
fn what_a_plan_only_tells_of_uses_or_sets_aside_is_not_asked_of_the_build() {
    let project = repository();
    let unordered = [
        "## Rollback\n\n1. Create `reports/undo.py`.",
        "## Optional extras\n\nAdd `sign_link()` to `reports/mail.py`.",
        "1. ~~Create `reports/undo.py`~~",
        "Last year we created `reports/undo.py`.",
        "1. Create `reports/undo.py` if needed.",
        "1. Wrap the text to `send_link() - 1` columns.",
        "1. Move the settings into `m.cfg`.",
        "1. Remove `def`.",
        "1. Add a seed: copy `reports/config.py` somewhere safe.",
    ];
    for words in unordered {
        let audit = audit(&project, &format!("# Links\n\n{words}\n"));
        assert_eq!(audit["counts"]["not_built"], 0, "{words}: {audit}");
    }
    assert_eq!(faults(&project, "1. Create `reports/undo.py`."), ["not_built reports/undo.py"]);
}

#[test]
fn a_file_is_ordered_by_a_label_by_a_removal_and_under_a_task_with_any_subject() {
    let project = repository();
    let ordered = [
        "- Regenerate: `reports/mail.py` via the generator",
        "- Remove the unused retry helpers of last year from `reports/mail.py`",
        "## Task 4: History is written at once\n\n- Modify: `reports/mail.py`",
    ];
    for words in ordered {
        let plan = format!("# Links\n\n{words}\n");
        assert_eq!(faults(&project, &plan), ["not_built reports/mail.py"], "{words}");
    }
    for heading in ["Task 9: Final verification", "Task 5: Signed links in mail (optional)"] {
        let plan = format!("# Links\n\n## {heading}\n\n- Modify: `reports/mail.py`\n");
        assert_eq!(faults(&project, &plan), [""; 0], "{heading}");
    }
}

#[test]
fn a_ticked_task_needs_a_change_behind_it_unless_it_leaves_none() {
    let project = repository();
    build(&project);
    let tasks = "\
- [x] Add rate limiting to the login page
- [ ] Add a captcha to the signup page
- [x] Make the lifetime longer
- [x] Run the tests
- [x] Do not touch the billing export
- [x] Update the glossary if needed
";
    let expected = [
        "not_built Add rate limiting to the login page",
        "unsure Make the lifetime longer",
        "unsure Update the glossary if needed",
    ];
    assert_eq!(faults(&project, &format!("{PLAN}{tasks}")), expected);
}

#[test]
fn a_task_to_put_words_in_a_page_needs_the_page_changed() {
    let project = repository();
    project.write("docs/links.md", "Links.\n");
    commit_all(&project, "");
    git(&project, "", "tag --force base");
    build(&project);
    for verb in ["Say", "Describe", "Explain", "Mention"] {
        let plan = format!("{PLAN}- [x] {verb} what a link is in `docs/links.md`.\n");
        assert_eq!(faults(&project, &plan), ["not_built docs/links.md"], "{verb}");
    }
}

#[test]
fn what_was_ticked_before_the_base_is_not_asked_of_this_build() {
    let project = repository();
    let plan = "- [x] Update `send_link()` to log.\n- [ ] Create `reports/expiry.py`.\n";
    project.write("plan.md", plan);
    commit_all(&project, "");
    project.write("reports/expiry.py", "DAY = 86400\n");
    let audit = || statuses(&project.json(&["audit", "plan.md", "--base", "HEAD"]));
    assert_eq!(audit(), ["built reports/expiry.py", "not_built send_link()"]);
    project.write("plan.md", plan.replace("[ ]", "[x]"));
    assert_eq!(audit(), ["built reports/expiry.py", "unsure send_link()"]);
}

#[test]
fn only_source_files_that_the_plan_never_mentions_are_unplanned_and_they_do_not_fail() {
    let project = repository();
    build(&project);
    for path in
        ["reports/extra.py", "README.md", "vendor/lib/a.py", "ignored.py", ".env", "uv.lock"]
    {
        project.write(path, "LIMIT = 1\n");
    }
    project.write(".gitignore", "ignored.py\n");
    assert_eq!(faults(&project, PLAN), ["unplanned reports/extra.py"]);
    assert_eq!(project.run(&["audit", "plan.md", "--base", "base"]).code, Some(0));
    let unseen = format!("{PLAN}- Create `ignored.py`.\n- Update `reports/extra.py`.\n");
    assert_eq!(faults(&project, &unseen), ["unsure ignored.py"]);
    project.write("web/extra.cts", "export const limit = 1;\n");
    assert_eq!(faults(&project, &unseen), ["unsure ignored.py", "unplanned web/extra.cts"]);
}

#[test]
fn a_rename_is_followed_whether_or_not_it_is_staged() {
    let project = repository();
    fs::remove_file(project.path("reports/mail.py")).unwrap();
    project.write("reports/post.py", format!("{MAIL}    log(link)\n"));
    for next in ["add --all", "status"] {
        for plan in
            ["Update `reports/mail.py` to log.", "Rename `reports/mail.py` to `reports/post.py`."]
        {
            let audit = audit(&project, plan);
            assert_eq!(faults(&project, plan), [""; 0]);
            assert_has(&audit["findings"][0]["why"], "was moved to reports/post.py");
        }
        git(&project, "", next);
    }
}

#[test]
fn what_the_base_branch_has_gained_is_not_this_build_and_a_root_may_be_a_folder() {
    let project = repository();
    git(&project, "", "switch --create trunk");
    project.write("reports/other.py", "LIMIT = 1\n");
    commit_all(&project, "");
    git(&project, "", "switch --create work base");
    build(&project);
    project.write("src/cache.rs", "");
    let audit = project.json(&["audit", "plan.md", "--base", "trunk"]);
    assert_eq!((&audit["changed_files"], &audit["counts"]["unplanned"]), (&json!(5), &json!(1)));
    let inner = project
        .pipe(
            "Update `mail.py`.",
            &["audit", "-", "--base=trunk", "--root=reports", "--format=json"],
        )
        .json();
    assert_eq!((&inner["changed_files"], &inner["counts"]["built"]), (&json!(4), &json!(1)));
}

#[test]
fn a_receipt_that_the_plan_meant_to_change_is_told_from_the_others() {
    let (project, run) = recorded();
    let causes = |base: &str| {
        let audit = project.json(&["audit", "plan.md", "--base", base, "--run", &run]);
        let (places, causes) =
            (column(&audit["receipts"], "location"), column(&audit["receipts"], "cause"));
        Vec::from_iter(places.iter().zip(causes).map(|(place, cause)| format!("{cause} {place}")))
    };
    project.write("reports/config.py", CONFIG.replace("16", "32"));
    commit_all(&project, "");
    project.write("reports/config.py", CONFIG.replace("16", "32").replace("300", "86400"));
    assert_eq!(causes("planned"), ["unplanned reports/config.py:2", "planned reports/config.py:1"]);
    assert_eq!(causes("HEAD"), ["outside reports/config.py:2", "planned reports/config.py:1"]);

    project.write("plan.md", PLAN);
    let uncorrected = project.json(&["audit", "plan.md", "--base", "HEAD", "--run", &run]);
    assert_eq!(uncorrected["approved"], false);
    assert_has(&uncorrected["blocking_questions"], "lacks the corrections");
}

#[test]
fn a_receipt_on_a_call_that_the_plan_changes_was_meant_to_change() {
    let project = repository();
    project.write(
        "plan.md",
        "1. Drop the address from each call of `deliver()` in `reports/mail.py`.\n",
    );
    let call = json!({"source": "reports/mail.py", "quote": "deliver(address, link)"});
    let doubts = json!({"doubts": [settled("`deliver` gets the address", "CONFIRMED", call)]});
    let run = agent::doubt(&project, doubts).run;
    project.write("reports/mail.py", MAIL.replace("deliver(address, ", "deliver("));
    let audit = project.json(&["audit", "plan.md", "--base", "base", "--run", &run]);
    assert_eq!(column(&audit["receipts"], "cause"), ["planned"]);
}

#[test]
fn a_wrong_base_run_or_root_is_refused() {
    let project = repository();
    for base in ["nowhere", "--output=x", "^base", "base..HEAD", "HEAD:plan.md", ""] {
        project
            .run(&["audit", "plan.md", &format!("--base={base}")])
            .assert_refused("is no commit");
    }
    project
        .run(&["audit", "plan.md", "--base=base", "--run=rnone"])
        .assert_refused("there is no run");
    project
        .run(&["audit", "plan.md", "--base=base", "--run=no.json"])
        .assert_refused("no readable record");
    project.pipe(" ", &["audit", "-", "--base=base"]).assert_refused("empty");
    bare().run(&["audit", "plan.md", "--base=main"]).assert_refused("not in a git repository");
    assert_eq!(read(&project, "plan.md"), PLAN);
}

#[cfg(unix)]
#[test]
fn a_filter_that_the_repository_names_is_not_run() {
    let project = repository();
    project.write(".gitattributes", "*.py filter=mark\n");
    // An index older than its files makes git compare their contents.
    fs::File::open(project.path(".git/index"))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1))
        .unwrap();
    let config = read(&project, ".git/config")
        + "[filter \"mark\"]\nclean = touch ran && cat\nrequired = true\n";
    project.write(".git/config", config);
    assert_eq!(audit(&project, PLAN)["counts"]["not_built"], 6);
    assert!(!project.path("ran").exists());
    git(&project, "", "diff-index --name-only HEAD");
    assert!(project.path("ran").exists());
}

#[test]
fn the_tool_gives_the_same_audit_and_reads_no_record_outside_the_root() {
    let (project, _) = recorded();
    build(&project);
    let mut client = Client::connect(&project, LEGACY);
    let arguments = |run: &str| json!({"plan_path": "plan.md", "base": "planned", "run_id": run});
    let command = project.json(&["audit", "plan.md", "--base", "planned", "--run", RECORD]);
    assert_eq!(client.call("audit", arguments(RECORD)), command);
    project.write("../outside.json", read(&project, RECORD));
    assert_has(client.refusal("audit", arguments("../outside.json")), "outside this server's root");
    assert_has(client.refusal("audit", json!({"plan_path": "plan.md"})), "`base`");

    let many: String = (0..2000).map(|at| format!("- Create `reports/part_{at}.py`.\n")).collect();
    let large = client.call("audit", json!({"plan": many, "base": "planned"}));
    assert!(large.to_string().len() <= descartes_engine::RESULT_CHARS);
    assert_eq!((&large["counts"]["not_built"], large["omitted"].is_array()), (&json!(2000), true));
}
