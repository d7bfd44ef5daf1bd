//! `ground`, against a loopback stand-in for Exa.

use std::thread;

use serde_json::{Value, json};

use crate::client::{Client, MODERN};
use crate::model::Model;
use crate::project::{Project, Ran};

const QUESTION: &str = "What is the largest row that Tablestore holds?";
const KEY: &str = "exa-test-0123456789abcdef";

fn pages(excerpt: &str) -> Value {
    let page = |site| {
        let url = format!("https://{site}.example/limits");
        json!({"id": url, "url": url, "title": "Limits\u{1b}[2J", "highlights": [excerpt]})
    };
    json!({"requestId": "r", "results": [page("one"), page("two"), page("three")]})
}

fn on_topic() -> Value {
    pages("The largest row that Tablestore holds is 2 MB, counting its key and all of its columns.")
}

/// A project whose next search gets this response.
fn searching(status: u16, body: Value) -> Project {
    let (exa, url) = Model::listen();
    thread::spawn(move || exa.next_request().respond(status, &body));
    Project::new().with("EXA_BASE_URL", url).with("EXA_API_KEY", KEY)
}

fn ground(project: &Project) -> Ran {
    project.run(&["ground", QUESTION])
}

#[test]
fn usable_evidence_is_quoted_with_its_address() {
    let ran = ground(&searching(200, on_topic()));
    assert_eq!(ran.code, Some(0), "{ran:?}");
    for part in ["https://one.example/limits", "is 2 MB", "CONFIRMED"] {
        assert!(ran.tidy_text().contains(part), "expected {part:?} in {}", ran.stdout);
    }
    let project = searching(200, on_topic());
    let result = Client::connect(&project, MODERN).call("ground", json!({"query": QUESTION}));
    assert_eq!((&result["status"], &result["query"]), (&json!("CONFIRMED"), &json!(QUESTION)));
    assert!(result["facts"][0]["claim"].as_str().unwrap().contains("2 MB"));
}

#[test]
fn pages_on_another_subject_settle_nothing() {
    let ran = ground(&searching(200, pages("Knead the dough, and let it rise overnight.")));
    assert_eq!(ran.code, Some(1), "{ran:?}");
    assert!(ran.tidy_text().contains("UNKNOWN"));
}

#[test]
fn a_search_that_cannot_be_made_gives_2_and_never_shows_the_key() {
    let refusing = searching(401, json!({"error": format!("invalid key {KEY}")}));
    for project in [Project::new(), refusing] {
        let ran = ground(&project);
        assert_eq!(ran.code, Some(2), "{ran:?}");
        assert!(ran.tidy_text().contains("EXA_API_KEY") && !ran.stdout.contains(KEY), "{ran:?}");
    }
}

#[test]
fn a_query_that_is_no_question_is_refused() {
    let project = Project::new();
    project.pipe(" ", &["ground", "-"]).assert_refused("`query`");
    project.pipe("why ".repeat(10_000), &["ground", "-"]).assert_refused("limit");
    let refusal = Client::connect(&project, MODERN).refusal("ground", json!({"query": ""}));
    assert!(refusal.contains("`query`: is missing"), "{refusal}");
}
