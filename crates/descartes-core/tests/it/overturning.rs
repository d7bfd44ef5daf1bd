//! What counts as the definition of a name that the check missed.

use descartes_core::evidence::{
    Corpus, Document, Evidence, Gathered, PlanFilter, Presence, Reference, ReferenceKind, Search,
    Tally, Topic,
};
use descartes_core::{Decision, Failure, Inquiry, Report, Status, TaskKind, Via};
use serde_json::{Value, json};

use crate::world::{doubt, for_agent};

const NAME: &str = "e.get_headers()";
const STEP: &str = "Copy `e.get_headers()` into the new response.";

/// Evidence whose check misses the name, in this scope, whatever the texts say.
struct Blind(Corpus, Option<&'static str>);

impl Evidence for Blind {
    fn check(&self, _: &str, _: &PlanFilter) -> Result<Vec<Reference>, Failure> {
        let mut missing = Reference::new(NAME, 1, ReferenceKind::Function, Presence::Missing, "no");
        let mut tally = Tally::default();
        tally.searched = 1;
        missing.proof = Some((Search::lines("get_headers(", self.1.map(String::from)), tally));
        Ok(vec![missing])
    }

    fn gather(&self, topic: &Topic, filter: &PlanFilter) -> Result<Gathered, Failure> {
        self.0.gather(topic, filter)
    }

    fn read(&self, source: &str) -> Result<Document, Failure> {
        self.0.read(source)
    }

    fn count(&self, search: &Search, filter: &PlanFilter) -> Result<Tally, Failure> {
        self.0.count(search, filter)
    }
}

/// The report after citing the line of `text` that has `headers`.
fn cite(source: &str, text: &str, scope: Option<&'static str>) -> Report {
    let quote = text.lines().find(|line| line.contains("headers")).unwrap();
    let evidence = Blind(Corpus::new().with(source, text), scope);
    Inquiry::new(for_agent(STEP)).unwrap().run(&evidence, |task, _| {
        let id = &json!(task)["check"]["missing"][0]["id"];
        let reply = match task.kind() {
            TaskKind::Raise => {
                json!({"doubts": [], "exists": [{"id": id, "citations": [{"source": source, "quote": quote}]}]})
            }
            _ => json!({"edits": []}),
        };
        Ok::<_, String>(reply.to_string())
    })
}

#[test]
fn code_that_has_the_name_overturns_the_check() {
    for (source, text) in [
        ("dep:werkzeug/errors.py", "\"\"\"Errors.\"\"\"\ndef get_headers(self):  # all of them"),
        ("api.proto", "rpc get_headers (Empty) returns (Headers);"),
        ("gen.rs", "let all = \"src/*\"; // any\n#[getter(name = \"get_headers\")]"),
        ("a.mts", "class E { #all = []; get_headers() {} }"),
        ("Makefile", "rm build/*\ngen --method get_headers"),
        ("context", "def get_headers(self):"),
    ] {
        let report = cite(source, text, None);
        assert_eq!(
            (report.doubt_log[0].status, report.passes_used),
            (Status::Confirmed, 1),
            "{text}"
        );
        assert!(report.verdict().proceed && report.plan == STEP, "{text}");
    }
}

#[test]
fn a_comment_a_document_a_longer_name_or_the_plan_does_not() {
    for (source, text) in [
        ("a.py", "# get_headers is gone"),
        ("a.py", "rows = []  # was get_headers"),
        ("a.py", "\"\"\"\nUse get_headers for that.\n\"\"\""),
        ("a.rs", "/// See get_headers."),
        ("a.go", "/*\nfunc get_headers() {}\n*/"),
        ("a.sql", "-- get_headers here"),
        ("a.py", "def get_headers_list(self):"),
        ("a.js", "fail(\"get_headers is gone\")"),
        ("a.css", "x-get_headers: 1px;"),
        ("README.md", "def get_headers(self):"),
        ("docs/requirements.md", "def get_headers(self):"),
        ("dep:werkzeug/README.md", "def get_headers(self):"),
        ("plan", STEP),
        ("context", STEP),
    ] {
        let report = cite(source, text, None);
        assert_eq!(report.doubt_log[0].status, Status::NeedsHuman, "{source}: {text}");
        assert!(!report.verdict().proceed);
    }
}

#[test]
fn a_name_that_is_missing_from_one_file_is_not_shown_by_another() {
    let proceeds = |scope| cite("a.py", "def get_headers(self):", Some(scope)).verdict().proceed;
    assert_eq!(["b.py", "*.{rs,go}"].map(proceeds), [false, true]);
}

#[test]
fn a_run_that_goes_on_from_its_snapshot_keeps_the_overturn() {
    let citation = json!({"source": "a.py", "quote": "def get_headers(self):"});
    let evidence = Blind(Corpus::new().with("a.py", "def get_headers(self):"), None);
    let mut inquiry = Inquiry::new(for_agent(STEP)).unwrap();
    let asking = inquiry.run(&evidence, |task, _| {
        let reply = match &json!(task)["check"]["missing"][0]["id"] {
            Value::Null => json!({"doubts": []}),
            id => json!({"doubts": [doubt("user", "a")], "exists": [{"id": id, "citations": [citation]}]}),
        };
        Ok::<_, String>(reply.to_string())
    });

    let mut resumed = Inquiry::resume(for_agent(STEP), &inquiry.snapshot()).unwrap();
    let answer = Decision::accept_risk(asking.questions[0].id, "It will do", Via::Direct);
    resumed.handle_decisions(&[answer]).unwrap();
    let report = resumed.run(&evidence, |_, _| Ok::<_, String>(r#"{"doubts": []}"#.into()));
    assert_eq!((report.verdict().proceed, report.doubt_log.len()), (true, 2));
}
