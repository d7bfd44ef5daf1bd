//! What is used again, and what is not.

use std::time::Duration;

use crate::support::*;

#[tokio::test]
async fn searches_in_flight_and_later_share_one_request() {
    let server = serve(answer().set_delay(Duration::from_millis(50))).await;
    let exa = client(&server, |_| ());
    let (first, second) = tokio::join!(ask(&exa, QUESTION), ask(&exa, QUESTION));
    let later = ask(&exa, &format!(" {QUESTION}\n")).await;
    assert!(first.is_ok() && first == second && first == later);
    assert_eq!(bodies(&server).await.len(), 1);
}

#[tokio::test]
async fn an_error_is_never_kept() {
    let server = serve(refusal(402, "NO_MORE_CREDITS")).await;
    let exa = client(&server, |_| ());
    ask(&exa, QUESTION).await.unwrap_err();
    answer_with(&server, answer()).await;
    assert!(ask(&exa, QUESTION).await.unwrap().is_usable());
}

#[tokio::test]
async fn a_result_expires_and_its_page_can_still_be_quoted() {
    for ttl in [Duration::ZERO, Duration::from_millis(10)] {
        let server = serve(answer()).await;
        let exa = client(&server, |options| options.cache_ttl = ttl);
        ask(&exa, QUESTION).await.unwrap();
        tokio::time::sleep(2 * ttl).await;
        assert_eq!(exa.quotable("https://example.org/limits").await.as_deref(), Some(ANSWER));
        ask(&exa, QUESTION).await.unwrap();
        assert_eq!(bodies(&server).await.len(), 2);
    }
}

#[tokio::test]
async fn a_page_keeps_the_excerpts_of_each_search_apart() {
    let (url, later) = ("https://example.org/limits", "Quillbase keys are text.");
    let server = serve(answer()).await;
    let exa = client(&server, |_| ());
    ask(&exa, QUESTION).await.unwrap();
    answer_with(&server, results([hit(url, later)])).await;
    ask(&exa, "Are Quillbase keys text?").await.unwrap();

    assert_eq!(exa.quotable(url).await, Some(format!("{later}\n[…]\n{ANSWER}")));
    assert_eq!(exa.quotable("https://example.org/other").await, None);
}
