//! The confidence function and the floor.

use serde_json::json;

use crate::support::*;

async fn confidence_of(urls: &[&str]) -> f64 {
    let pages = urls.iter().map(|url| hit(url, &format!("{ANSWER} Page {url}.")));
    findings(pages).await.confidence()
}

#[tokio::test]
async fn a_result_with_no_score_is_usable() {
    let found = findings([hit("https://example.org/limits", ANSWER)]).await;
    assert_eq!((found.confidence(), found.is_usable()), (0.85, true));
    assert_eq!((found.evidence()[0].score, &*found.evidence()[0].text()), (1.0, ANSWER));
}

#[tokio::test]
async fn results_on_another_subject_are_no_evidence_whatever_they_claim() {
    let mut recipe = hit("https://example.org/bread", "Knead the dough for ten minutes.");
    (recipe["score"], recipe["title"]) = (json!(0.99), json!(QUESTION));
    recipe["summary"] = json!(ANSWER);
    let found = findings([recipe]).await;
    assert_eq!((found.confidence(), found.is_usable(), found.pages().len()), (0.0, false, 0));
}

#[tokio::test]
async fn many_sites_on_another_product_stay_below_the_floor() {
    let other =
        |n| hit(&format!("https://site{n}.example"), &format!("Inkstore {n} limits row size."));
    let found = findings((0..8).map(other)).await;
    assert_eq!((found.confidence(), found.pages().len(), found.evidence().len()), (0.38, 8, 0));
}

#[tokio::test]
async fn only_independent_sites_add_confidence() {
    assert_eq!(confidence_of(&["https://a.example.org/1", "https://b.example.org/2"]).await, 0.85);
    assert_eq!(confidence_of(&["https://example.org", "https://example.net"]).await, 0.93);
    assert_eq!(confidence_of(&["https://one.co.uk", "https://two.co.uk"]).await, 0.93);
    let mirrors = [hit("https://example.org", ANSWER), hit("https://example.net", ANSWER)];
    assert_eq!(findings(mirrors).await.confidence(), 0.85);
}

#[tokio::test]
async fn the_best_page_comes_first_and_a_title_counts_half() {
    let mut titled = hit("https://example.net", "The size of a row is limited to 2 MB.");
    titled["title"] = json!("Quillbase");
    let found = findings([titled, hit("https://example.org", ANSWER)]).await;
    assert_eq!(Vec::from_iter(found.pages().iter().map(|page| page.score)), [1.0, 0.88]);
}

#[tokio::test]
async fn the_floor_decides_what_can_be_quoted() {
    let server = serve(answer()).await;
    for (floor, quotable) in [(0.85, Some(ANSWER)), (0.86, None)] {
        let exa = client(&server, |options| options.floor = floor);
        assert_eq!(ask(&exa, QUESTION).await.unwrap().is_usable(), quotable.is_some());
        assert_eq!(exa.quotable("https://example.org/limits").await.as_deref(), quotable);
    }
    answer_with(&server, results([])).await;
    assert!(
        !ask(&client(&server, |options| options.floor = 0.0), QUESTION).await.unwrap().is_usable()
    );
}

#[tokio::test]
async fn only_a_web_page_s_own_words_are_kept() {
    let found = findings([
        hit("src/limits.rs", ANSWER),
        hit("javascript:alert(1)", ANSWER),
        json!({"url": "https://example.org/summary", "summary": ANSWER}),
        json!({"url": "https://example.org/text", "text": ANSWER.repeat(1000)}),
        json!(7),
    ])
    .await;
    let [page] = found.pages() else { panic!("{found:?}") };
    assert_eq!((&*page.url, page.text().len()), ("https://example.org/text", 2000));
}
