//! Which citations settle a claim.

use descartes_core::evidence::Origin;
use descartes_core::{Receipt, Status, TaskKind};
use serde_json::{Value, json};

use crate::world::*;

/// The receipts of a verdict, or the reason that the judge is given for another try.
fn verify(plan: &str, repo: Repo, claim: &str, citations: Value) -> Result<Vec<Receipt>, String> {
    let answer = json!({"status": "CONFIRMED", "resolution": "So it is.", "citations": citations});
    let mut run = Run::new(for_agent(plan), repo);
    let entry = run.raise([with(doubt("code", claim), json!({"answer": answer}))]).entry(claim);
    match entry.status {
        Status::Confirmed => Ok(entry.receipts),
        _ => Err(run.shown(TaskKind::Judge)["doubts"][0]["retry"]
            .as_str()
            .unwrap_or("a lead")
            .to_owned()),
    }
}

#[track_caller]
fn check(claim: &str, citation: Value, expected: Result<&str, &str>) {
    let repo = Repo::new()
        .with("src/store.py", "def get_row(id):\n    return 1\n\nget_row(2)\nget_row(2)\n");
    match (verify(PLAN, repo, claim, json!([citation])), expected) {
        (Ok(receipts), Ok(location)) => assert_eq!(receipts[0].location(), location),
        (Err(reason), Err(part)) => assert!(reason.contains(part), "{reason}"),
        (got, _) => panic!("{citation} gave {got:?}"),
    }
}

fn quote(source: &str, quote: &str) -> Value {
    json!({"source": source, "quote": quote})
}

#[test]
fn a_quote_must_be_exact_but_for_white_space() {
    let claim = "fetch retries three times";
    let http = |text| quote("src/http.rs", text);
    check(claim, http("const  MAX_RETRIES:u32\n=3;"), Ok("src/http.rs:1"));
    check(claim, http("-> Reply { retry(MAX_RETRIES,"), Ok("src/http.rs:3-4"));
    check(claim, quote("./src/http.rs:9", "MAX_RETRIES: u32 = 3"), Ok("src/http.rs:1"));
    for altered in [
        "MAX_RETRIES: u32 = 10",
        "max_retries: u32 = 3",
        "const ... = 3;;",
        claim,
        "1| const MAX_RETRIES",
    ] {
        check(claim, http(altered), Err("does not contain"));
    }
    check(claim, http("f e t c h"), Err("fewer than 8"));
    check(claim, quote("src/net.rs", "MAX_RETRIES: u32 = 3"), Err("no such source"));
    check(claim, quote("https://example.org/a", "MAX_RETRIES: u32 = 3"), Err("a lead"));
    check(claim, quote("plan", "used up its 10 retries"), Err("no evidence for itself"));
    check("Sessions are kept in Redis, see src/main.rs", true_quote(), Err("shares no word"));
}

#[test]
fn a_line_picks_among_repeats() {
    let at = |line| with(quote("src/store.py", "get_row(2)"), json!({"line": line}));
    check("get_row has callers", at(5), Ok("src/store.py:5"));
    check("get_row has callers", at(1), Ok("src/store.py:4"));
}

#[test]
fn a_count_must_match_a_complete_search_for_a_literal() {
    let claim = "get_row is defined once and put_row never, in src/store.py";
    let count = |search, within: Option<&str>, count| json!({"search": search, "in": within, "count": count});
    check(claim, count("def get_row", None, 1), Ok("search for `def get_row`: 1 line"));
    check(claim, count("put_row", Some("*.py"), 0), Ok("search for `put_row`: 0 lines"));
    check(claim, count("get_row", Some("src"), 3), Ok("search for `get_row`: 3 lines"));
    check(
        claim,
        count("get_row", None, 1),
        Err("is on 3 lines (src/store.py:1, src/store.py:4, src/store.py:5), not 1"),
    );
    check(claim, count("put_row", Some("*.go"), 0), Err("covers no file"));
    check(claim, count("put_row", Some("[a"), 0), Err("not a valid glob"));
    for sentence in [
        "the row is never put",
        "const row is never put",
        "put_row is unused",
        "行从来没有被写入过",
    ] {
        check(claim, count(sentence, None, 0), Err("not a name"));
    }
    check(
        claim,
        count("pub async fn put_row", None, 0),
        Ok("search for `pub async fn put_row`: 0 lines"),
    );
    check(claim, count("", None, 0), Err("not a name"));
    check(claim, count("src/store.py", None, 0), Err("does exist"));
    check(claim, count("zebra", None, 0), Err("shares no word"));
}

#[test]
fn a_verdict_keeps_only_accepted_citations_and_shows_whole_lines() {
    let citations =
        json!([quote("src/http.rs", "invented text"), quote("README.md", "retries: 3")]);
    let repo = Repo::new().with("README.md", "Set retries: 30 at most.\r\n");
    let receipts = verify(PLAN, repo, "there are retries", citations).unwrap();
    let [Receipt::Quote(receipt)] = &receipts[..] else { panic!("{receipts:?}") };
    assert_eq!(
        (receipt.quote.as_str(), receipt.origin),
        ("Set retries: 30 at most.", Origin::Docs)
    );
}

#[test]
fn the_enclosing_definition_and_other_scripts_put_a_quote_on_topic() {
    let long =
        format!("def purge_cache(\n    a,\n):\n{}    limit = 500000\n", "    x = 1\n".repeat(20));
    let repo = Repo::new().with("a.py", &long).with("b.py", "# 重试次数上限\nN = 3000000\n");
    assert!(
        verify(PLAN, repo.clone(), "purging is bounded", json!([quote("a.py", "limit = 500000")]))
            .is_ok()
    );
    assert!(verify(PLAN, repo, "最多重试三次", json!([quote("b.py", "N = 3000000")])).is_ok());
}

#[test]
fn a_copy_of_the_plan_is_no_evidence_but_code_that_it_quotes_is() {
    let plan = "# Alerts\n\nWe know that fetch makes ten retries today.\n\n```rust\nconst MAX_RETRIES: u32 = 3;\nfn alert_on_retry() {}\n```\n\nAlert the team after the last one.\n";
    let copies = [
        plan.to_owned(),
        plan.replace(' ', "\n  "),
        plan.lines()
            .map(|line| format!("> {line}\n"))
            .collect::<String>()
            .replace("the last one", "all of them"),
    ];
    for copy in copies {
        let repo =
            || Repo::new().with("context", &format!("Notes first.\n{copy}\nlet retries = 7;"));
        let cite = |citation| verify(plan, repo(), "fetch makes retries", json!([citation]));
        assert!(cite(quote("context", "fetch makes ten retries")).is_err(), "{copy}");
        assert!(cite(quote("context", "fn alert_on_retry")).is_err(), "{copy}");
        assert!(cite(json!({"search": "alert_on_retry", "count": 0})).is_ok(), "{copy}");
        assert!(cite(quote("context", "let retries = 7;")).is_ok(), "{copy}");
        assert!(cite(true_quote()).is_ok(), "{copy}");
    }
}

#[test]
fn numbers_diff_marks_and_json_do_not_disguise_a_copy_of_the_plan() {
    let numbered: String =
        (1..).zip(PLAN.lines()).map(|(n, line)| format!("{n:6}\t{line}\n")).collect();
    let added: String = PLAN.lines().map(|line| format!("+{line}\n")).collect();
    for copy in [numbered, added, json!({"plan": PLAN}).to_string()] {
        let citations = json!([quote("context", "used up its 10 retries")]);
        assert!(
            verify(PLAN, Repo::new().with("context", &copy), "there are retries", citations)
                .is_err(),
            "{copy}"
        );
    }
}

#[test]
fn code_that_the_plan_shows_without_a_fence_stays_evidence() {
    let code = "from legacy import purge\nfrom legacy import sweep\nfrom legacy import scrub\n";
    let comment = "Remove the old rows before the sweep";
    let commented = format!("# {comment}\n{code}");
    for shown in [code.to_owned(), code.replace("from", "    from"), code.replace("from", "> from")]
    {
        let plan = format!("1. {comment}\n\n{shown}");
        let cite = |citation| {
            verify(
                &plan,
                Repo::new().with("j.py", &commented),
                "legacy is imported",
                json!([citation]),
            )
        };
        assert!(cite(json!({"search": "legacy", "count": 3})).is_ok(), "{shown}");
        assert!(cite(quote("j.py", "from legacy import purge")).is_ok(), "{shown}");
    }
}

#[test]
fn only_a_real_literal_can_be_shown_absent() {
    let repo = || Repo::new().with("Makefile", "if retry is None: pass\n");
    let cite = |search, count| {
        verify(
            PLAN,
            repo(),
            "fetch has retries and a Makefile",
            json!([{"search": search, "count": count}]),
        )
    };
    let prose = ["fetch() retries 5 times", "fetch supports \"retry\" logic", "never retries"];
    for search in prose.into_iter().chain(["fn fetch\\(", "MAX_RETRIES|retry_count", "Makefile"]) {
        assert!(cite(search, 0).is_err(), "{search}");
    }
    assert!(cite("if retry is None", 1).is_ok());
}
