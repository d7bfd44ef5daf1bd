//! The JSON of `POST /search`.

use descartes_backends::{BackendError, ErrorKind, Meter, Response};
use serde_json::{Value, json};
use url::Url;

use crate::{Page, Question};

/// How hard Exa looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Depth {
    /// Exa's `auto` search: about a second.
    Quick,
    /// Exa's `deep` search: several seconds, at a higher price.
    Deep,
}

/// Up to ten results cost the same.
const RESULTS: usize = 8;
const PAGE_CHARS: usize = 2000;
pub(crate) const EXCERPTS_PER_PAGE: usize = 8;
const LABEL_CHARS: usize = 200;
const LONGEST_URL: usize = 2000;
const NOTICES: usize = 3;

pub(crate) fn request(question: &Question, depth: Depth) -> Value {
    let query = question.as_str();
    let kind = match depth {
        Depth::Quick => "auto",
        Depth::Deep => "deep",
    };
    json!({
        "query": query,
        "type": kind,
        "numResults": RESULTS,
        "contents": {"highlights": {"query": query, "maxCharacters": PAGE_CHARS}},
    })
}

/// The pages, not yet scored, and the notices.
pub(crate) fn read(
    response: &Response<'_>,
    meter: &Meter,
) -> Result<(Vec<Page>, Vec<String>), BackendError> {
    let json = response.json().map_err(|error| clarify(error, response))?;
    if let Some(dollars) = json["costDollars"]["total"].as_f64() {
        meter.record_cost(dollars);
    }
    let results = json["results"].as_array().ok_or_else(|| {
        let remedy = "Check that EXA_BASE_URL points to Exa's API";
        BackendError::new(ErrorKind::Malformed, "the search's reply has no `results`", remedy)
    })?;
    let pages = results.iter().filter_map(page).take(RESULTS);
    let notices = items(&json["notices"]).filter_map(|notice| notice["message"].as_str());
    Ok((pages.collect(), notices.take(NOTICES).map(label).collect()))
}

/// A 403 usually means a wrong key, but Exa also uses it to refuse a question.
fn clarify(error: BackendError, response: &Response<'_>) -> BackendError {
    match response.body().and_then(|body| body["tag"].as_str()) {
        Some("PROHIBITED_CONTENT") => {
            BackendError::new(ErrorKind::Refused, error.cause(), "Ask in other words")
        }
        Some("FEATURE_DISABLED") => {
            let remedy = "Check what the plan of the account behind EXA_API_KEY includes";
            BackendError::new(ErrorKind::Rejected, error.cause(), remedy)
        }
        _ => error,
    }
}

/// `None` for a result with nothing to cite. A `summary` is a model's words, so it is never read.
fn page(result: &Value) -> Option<Page> {
    let url = result["url"].as_str().filter(|url| is_web_address(url))?;
    let mut excerpts = fit(items(&result["highlights"]).filter_map(Value::as_str));
    if excerpts.is_empty() {
        excerpts = fit(result["text"].as_str().into_iter());
    }
    let title = label(result["title"].as_str().unwrap_or_default());
    (!excerpts.is_empty()).then(|| Page { url: url.into(), title, excerpts, score: 0.0 })
}

/// A source is known for a web page by how it starts: any other name would pass for a file's.
fn is_web_address(url: &str) -> bool {
    (url.starts_with("https://") || url.starts_with("http://"))
        && url.len() <= LONGEST_URL
        && !url.contains(|c: char| c.is_whitespace() || c.is_control())
        && Url::parse(url).is_ok()
}

/// Keeps to the size that was asked for, whatever was sent.
fn fit<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut room = PAGE_CHARS;
    let clipped = texts.map(|text| {
        let excerpt: String = text.trim().chars().take(room).collect();
        room -= excerpt.chars().count();
        excerpt
    });
    clipped.filter(|excerpt| !excerpt.is_empty()).take(EXCERPTS_PER_PAGE).collect()
}

fn label(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ").chars().take(LABEL_CHARS).collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
