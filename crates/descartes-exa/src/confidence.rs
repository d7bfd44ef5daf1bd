//! The confidence function, as [`Findings::confidence`](crate::Findings::confidence) states it.

use std::collections::BTreeSet;

use descartes_core::words::terms;
use url::Url;

use crate::{Page, Question};

type Terms = BTreeSet<String>;

/// Scores the pages, drops those that score 0, puts the best first, and returns the confidence.
pub(crate) fn assess(question: &Question, pages: &mut Vec<Page>) -> f64 {
    let (words, names) = (terms(question.as_str()), names(question.as_str()));
    for page in pages.iter_mut() {
        page.score = hundredths(score(page, &words, &names));
    }
    pages.retain(|page| page.score > 0.0);
    // The sort is stable, so Exa's order breaks ties.
    pages.sort_by(|a, b| b.score.total_cmp(&a.score));

    let Some(best) = pages.first().map(|page| page.score) else { return 0.0 };
    let mut texts = BTreeSet::new();
    let support = pages.iter().filter(|page| page.score * 3.0 >= best * 2.0);
    let originals = support.filter(|page| texts.insert(&page.excerpts));
    let sites = BTreeSet::from_iter(originals.map(|page| site(&page.url)));
    let uncertainty = sites.iter().fold(0.3, |left, _| left / 2.0);
    hundredths(best * (1.0 - uncertainty))
}

fn score(page: &Page, words: &Terms, names: &Terms) -> f64 {
    let body = terms(&page.text());
    if body.is_disjoint(words) {
        return 0.0;
    }
    let anywhere = &body | &terms(&format!("{} {}", page.title, page.url));
    let share = |wanted: &Terms, held: &Terms| match wanted.len() {
        0 => 1.0,
        all => wanted.intersection(held).count() as f64 / all as f64,
    };
    let words = f64::midpoint(share(words, &body), share(words, &anywhere));
    words * f64::midpoint(1.0, share(names, &anywhere))
}

/// A page on another product shares most of a question's words, but not its names.
fn names(question: &str) -> Terms {
    let names_in = |text: &str| -> Terms {
        let is_name = |word: &&str| word.contains(|c: char| c.is_uppercase() || c == '_');
        text.split_whitespace().filter(is_name).flat_map(terms).collect()
    };
    // Any first word may have a capital, so it is taken for a name only when there is no other.
    let (first, rest) = question.split_once(' ').unwrap_or((question, ""));
    Some(names_in(rest)).filter(|names| !names.is_empty()).unwrap_or_else(|| names_in(first))
}

/// The domain that one owner registers, roughly. Tenants of one host, such as `github.io`, count as
/// one site, which errs towards less confidence.
fn site(url: &str) -> String {
    const CATEGORIES: [&str; 8] = ["ac", "co", "com", "edu", "gov", "net", "or", "org"];
    let url = Url::parse(url).ok();
    let domain = url.as_ref().and_then(Url::domain).unwrap_or_default().trim_end_matches('.');
    let labels = Vec::from_iter(domain.split('.'));
    let kept = match labels[..] {
        [.., category, country] if country.len() == 2 && CATEGORIES.contains(&category) => 3,
        _ => 2,
    };
    labels[labels.len().saturating_sub(kept)..].join(".")
}

/// The figure that is shown is then the one that is compared with the floor.
fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
