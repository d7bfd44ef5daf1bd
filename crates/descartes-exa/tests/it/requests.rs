//! What is sent, and what it costs.

use descartes_backends::Meter;
use descartes_exa::{Depth, Question};
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::support::*;

#[tokio::test]
async fn each_depth_is_its_own_search_and_is_paid_once() {
    let server = serve(answer()).await;
    let (exa, meter) = (client(&server, |_| ()), Meter::default());
    for depth in [Depth::Quick, Depth::Deep, Depth::Deep] {
        exa.search(&Question::new(QUESTION).unwrap(), depth, &meter).await.unwrap();
    }
    let types = Vec::from_iter(bodies(&server).await.iter().map(|body| body["type"].clone()));
    assert_eq!(types, ["auto", "deep"]);
    let spent = meter.take();
    assert_eq!((spent.requests, spent.cost), (2, Some(0.014)));
    assert_eq!(spent.sent_to, [server.address().to_string()]);
}

#[tokio::test]
async fn notices_reach_the_reader_and_warnings_do_not() {
    let body = json!({
        "results": [],
        "notices": [{"code": "RESTRICTIONS_RELAXED", "message": "The site: filter\nwas dropped."}],
        "warnings": [{"code": "DEPRECATED", "message": "For the log."}],
    });
    let server = serve(ResponseTemplate::new(200).set_body_json(body)).await;
    let found = ask(&client(&server, |_| ()), QUESTION).await.unwrap();
    assert_eq!(found.notices(), ["The site: filter was dropped."]);
}

#[test]
fn a_question_keeps_names_and_loses_code() {
    let cases = [
        ("Does `tokio::spawn` need `Send`?", Some("Does tokio::spawn need Send?")),
        ("Is `let rate = margin(7);` valid Rust?", Some("Is valid Rust?")),
        ("Is it atomic?\n```py\nbill(user)\n```\nIn Django.", Some("Is it atomic? In Django.")),
        ("Is it atomic?\n```\nbill(user)", Some("Is it atomic?")),
        ("Does it leak?\nfn bill() {\n    charge(user)\n}", Some("Does it leak?")),
        ("Is pool_size = 0 unlimited?", Some("Is pool_size = 0 unlimited?")),
        ("行のサイズの上限は？", Some("行のサイズの上限は？")),
        ("let rate = margin(7);", None),
        ("What is it?", None),
        (" ", None),
    ];
    for (text, sent) in cases {
        assert_eq!(Question::new(text).as_ref().map(Question::as_str), sent, "{text}");
    }
    let long = Question::new(&"größe ".repeat(1000)).unwrap();
    assert_eq!(long.as_str().chars().count(), Question::MAX_CHARS);
}
