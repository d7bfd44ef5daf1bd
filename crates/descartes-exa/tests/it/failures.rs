//! Each failure that Exa documents, and some that it does not.

use std::time::Duration;

use descartes_backends::ErrorKind::*;
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::support::*;

#[tokio::test]
async fn each_failure_has_its_kind_its_tries_and_no_key() {
    let ok = || ResponseTemplate::new(200);
    let failures = [
        (refusal(400, "INVALID_REQUEST"), Rejected, 1),
        (refusal(401, "INVALID_API_KEY"), Unauthorized, 1),
        (refusal(402, "NO_MORE_CREDITS"), Billing, 1),
        (refusal(403, "FEATURE_DISABLED"), Rejected, 1),
        (refusal(403, "PROHIBITED_CONTENT"), Refused, 1),
        (refusal(429, "RATE_LIMIT_EXCEEDED"), RateLimited, 4),
        (refusal(500, "INTERNAL"), Unavailable, 4),
        (refusal(503, "SERVICE_OVERLOADED"), Unavailable, 4),
        (ResponseTemplate::new(504), Unavailable, 4),
        (ok().set_body_string("<html>"), Malformed, 1),
        (ok().set_body_json(json!({"requestId": "r1"})), Malformed, 1),
        (ok().set_body_string(r#"{"results": ["#), CutOff, 1),
    ];
    for (response, kind, tries) in failures {
        let server = serve(response).await;
        let error = ask(&client(&server, |_| ()), QUESTION).await.unwrap_err();
        assert_eq!((error.kind(), bodies(&server).await.len()), (kind, tries), "{error}");
        assert!(!format!("{error} {error:?}").contains(KEY));
    }
}

#[tokio::test]
async fn a_search_that_never_ends_names_its_own_deadline() {
    let server = serve(answer().set_delay(Duration::from_secs(3600))).await;
    let exa = client(&server, |options| options.policy.timeout = Duration::from_millis(50));
    let error = ask(&exa, QUESTION).await.unwrap_err();
    assert!(error.remedy().contains("DESCARTES_EXA_TIMEOUT"), "{error}");
}
