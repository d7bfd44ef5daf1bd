//! One self-contained page. The templates escape all that they are given, and the page's policy
//! lets only its own style sheet and script run, should that ever fail.

mod margin;

use anyhow::Result;
use askama::Template;
use askama::filters::HtmlSafe;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use descartes_core::{DoubtNode, LogEntry, Receipt};
use ring::digest::{SHA256, digest};

use self::margin::Passage;
use super::coverage::Checklist;
use super::digest::{self as words, Digest};
use super::exhibit::{self, Exhibit};
use super::inline::{self, Piece};
use super::mark::Mark;
use crate::output::inert;

const STYLE: &str = include_str!("../../../templates/report.css");
const SCRIPT: &str = include_str!("../../../templates/report.js");

pub(super) fn page(run: &Digest) -> Result<String> {
    let hash = |text: &str| STANDARD.encode(digest(&SHA256, text.as_bytes()));
    let policy = format!(
        "default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'; base-uri 'none'; \
         form-action 'none'",
        hash(STYLE),
        hash(SCRIPT)
    );
    let page = Page { run, policy, passages: margin::passages(run), checklists: run.checklists() };
    Ok(inert::text(&page.render()?) + "\n")
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    run: &'a Digest<'a>,
    policy: String,
    passages: Vec<Passage<'a>>,
    checklists: Vec<Checklist<'a>>,
}

#[derive(Template)]
#[template(path = "doubt.html")]
struct Branch<'a> {
    run: &'a Digest<'a>,
    entry: &'a LogEntry,
    children: &'a [DoubtNode],
}

#[derive(Template)]
#[template(path = "receipts.html")]
struct FoldedProofs<'a> {
    receipts: &'a [Receipt],
}

#[derive(Template)]
#[template(path = "receipt.html")]
struct Proof<'a> {
    exhibit: Exhibit<'a>,
}

#[derive(Template)]
#[template(
    ext = "html",
    source = "{% for piece in pieces %}{% if piece.is_code %}<code>{{ piece.text }}</code>\
              {% else %}{{ piece.text }}{% endif %}{% endfor %}"
)]
struct Prose<'a> {
    pieces: Vec<Piece<'a>>,
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"{% if let Some(url) = exhibit::link(text) -%}
        <a href="{{ url }}" rel="noreferrer">{{ url }}</a>
        {%- else %}<code>{{ text }}</code>{% endif %}"#
)]
struct Link<'a> {
    text: &'a str,
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<span class="sign" role="img" aria-label="{{ mark.word() }}">{{ mark.sign() }}</span>"#
)]
struct Sign {
    mark: Mark,
}

impl HtmlSafe for Branch<'_> {}
impl HtmlSafe for FoldedProofs<'_> {}
impl HtmlSafe for Proof<'_> {}
impl HtmlSafe for Prose<'_> {}
impl HtmlSafe for Link<'_> {}
impl HtmlSafe for Sign {}

// The templates call these.

fn branch<'a>(run: &'a Digest<'a>, node: &'a DoubtNode) -> Branch<'a> {
    Branch { run, entry: &node.entry, children: &node.children }
}

fn folded_proofs(receipts: &[Receipt]) -> FoldedProofs<'_> {
    FoldedProofs { receipts }
}

fn proof(receipt: &Receipt) -> Proof<'_> {
    Proof { exhibit: Exhibit::of(receipt) }
}

fn prose(text: &str) -> Prose<'_> {
    Prose { pieces: inline::pieces(text) }
}

fn link(text: &str) -> Link<'_> {
    Link { text }
}

fn mark(entry: &LogEntry) -> Mark {
    Mark::of(entry.status)
}

fn sign(entry: &LogEntry) -> Sign {
    Sign { mark: mark(entry) }
}

fn claim_label(entry: &LogEntry) -> &'static str {
    words::claim_label(entry.status)
}

fn facts(entry: &LogEntry) -> String {
    let LogEntry { operator, kind, impact, pass, .. } = entry;
    let name = |value: serde_json::Value| value.as_str().unwrap_or_default().replace('_', " ");
    let [operator, kind, impact] =
        [serde_json::json!(operator), serde_json::json!(kind), serde_json::json!(impact)].map(name);
    format!("{operator} · {kind} · {impact} impact · pass {pass}")
}
