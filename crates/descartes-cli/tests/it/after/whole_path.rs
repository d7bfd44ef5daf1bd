//! From a plan to its pull request, and on to a teammate's clone.

use super::*;
use crate::workspace::{assert_has, statuses};

#[test]
fn a_plan_is_doubted_answered_applied_exported_built_and_audited_in_a_fresh_clone() {
    let (author, run) = recorded();
    let plan = read(&author, "plan.md");
    assert_eq!(plan, author.run(&["report", &run, "--plan"]).stdout);
    assert!(plan.contains("five minutes") && plan.contains("Give a duration"), "{plan}");

    // Before the build the record proceeds, though it repeats a name that a receipt counts.
    let teammate = clone_of(&author, "");
    assert_eq!(teammate.json(&["verdict", RECORD]), author.json(&["verdict", &run]));
    assert_eq!(teammate.run(&["verdict", RECORD]).code, Some(0));
    let recheck = teammate.json(&["recheck", RECORD]);
    assert_eq!((&recheck["holds"], &recheck["checked"]), (&json!(true), &json!(3)));
    let unbuilt = teammate.run(&["audit", "plan.md", "--base", "planned", "--format", "json"]);
    assert_eq!((unbuilt.code, &unbuilt.json()["counts"]["built"]), (Some(1), &json!(0)));

    build(&author);
    author.write("plan.md", plan.replace("- [ ]", "- [x]"));
    commit_all(&author, "");
    let ci = clone_of(&author, "");
    let recheck = ci.run(&["recheck", RECORD, "--format", "json"]);
    assert_eq!((recheck.code, recheck.json()["lapses"].as_array().unwrap().len()), (Some(1), 2));
    let audited =
        ci.run(&["audit", "plan.md", "--base", "planned", "--run", RECORD, "--format", "json"]);
    let audit = audited.json();
    assert_eq!((audited.code, &audit["approved"]), (Some(0), &json!(true)), "{audit:#}");
    let built = [
        "REPORT_LIFETIME_SECONDS",
        "ends_at()",
        "reports/config.py",
        "reports/expiry.py",
        "reports/legacy.py",
        "send_link()",
    ];
    assert_eq!(statuses(&audit), built.map(|name| format!("built {name}")));
    assert_eq!(column(&audit["receipts"], "cause"), ["planned"; 2]);
    assert_eq!(column(&audit["checks"], "claim"), [CHECK]);
    assert_eq!(column(&audit["accepted_risks"], "reason"), ["Nobody has complained"]);
    assert_has(&audit["note"], "not that it works");
    assert!(!teammate.store().exists() && !ci.store().exists());

    // The same files, with another history.
    let stranger = clone_of(&author, "--branch planned ");
    fs::remove_dir_all(stranger.path(".git")).unwrap();
    commit_all(&stranger, "");
    for command in ["verdict", "recheck"] {
        let refused = stranger.run(&[command, RECORD]);
        assert_eq!(refused.code, Some(1), "{refused:?}");
        assert_has(refused.stdout, "made in another repository");
    }

    teammate
        .write(RECORD, read(&teammate, RECORD).replace(LIFETIME, "REPORT_LIFETIME_SECONDS = 3600"));
    let edited = teammate.run(&["verdict", RECORD, "--format", "json"]);
    assert_eq!((edited.code, &edited.json()["proceed"]), (Some(1), &json!(false)));
    assert_has(&edited.stdout, "edited after it was exported");
    assert_has(&edited.stdout, "reports/config.py:1: the quoted lines have changed");
}
