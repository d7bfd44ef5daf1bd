//! Borrowing the client's model.

use serde_json::{Value, json};

use crate::client::{Client, LEGACY, MODERN};
use crate::project::{PLAN, Project, no_doubts};

const SAMPLE: &str = "sampling/createMessage";

/// A client that declares sampling, and the id of its call to `doubt`.
fn start(project: &Project, revision: &str) -> (Client, u64) {
    let mut client = Client::declaring(project, revision, json!({"sampling": {}}));
    let call = client.start_call("doubt", json!({"prompt": PLAN}));
    (client, call)
}

fn message(text: impl ToString, stop_reason: &str) -> Value {
    let content = json!({"type": "text", "text": text.to_string()});
    json!({"role": "assistant", "model": "m", "stopReason": stop_reason, "content": content})
}

fn assert_failed(result: &Value, cause: &str) {
    assert_eq!((&result["stop"], &result["proceed"]), (&json!("failed"), &json!(false)));
    assert!(result["note"].as_str().unwrap().contains(cause), "{}", result["note"]);
}

#[test]
fn the_clients_model_does_the_doubting_and_is_shown_its_mistake_once() {
    for revision in ["2024-11-05", LEGACY] {
        let project = Project::new();
        let (mut client, call) = start(&project, revision);
        let first = client.expect(SAMPLE);
        assert!(first["params"]["messages"].to_string().contains("Entries expire after an hour"));
        assert!(first["params"]["systemPrompt"].is_string());
        client.reply(&first, message("Looks fine to me.", "endTurn"));

        let second = client.expect(SAMPLE);
        assert_eq!(second["params"]["messages"][1]["content"]["text"], "Looks fine to me.");
        client.reply(&second, message(no_doubts(), "endTurn"));
        let result = client.result(call);
        assert_eq!(result["engine"], "claude-sampling");
        assert_eq!((&result["proceed"], &result["usage"]["requests"]), (&json!(true), &json!(2)));
        assert_eq!(result["sent_to"], json!(["the MCP client"]));
    }
}

#[test]
fn a_revision_without_sampling_is_sent_no_request_whatever_the_client_declares() {
    let project = Project::new();
    let (mut client, call) = start(&project, MODERN);
    assert_eq!(client.result(call)["state"], "needs_replies");
    assert!(client.heard(SAMPLE).is_empty());
}

#[test]
fn naming_the_engine_sends_no_request_to_a_client_that_declares_none() {
    let project = Project::new().with("DESCARTES_ENGINE", "sampling");
    let mut client = Client::connect(&project, LEGACY);
    assert!(client.refusal("doubt", json!({"prompt": PLAN})).contains("sampling"));
    assert!(client.heard(SAMPLE).is_empty());
}

#[test]
fn a_request_that_is_never_answered_times_out_and_is_withdrawn() {
    let project = Project::new().with("DESCARTES_TIMEOUT", "0.2");
    let (mut client, call) = start(&project, LEGACY);
    let request = client.expect(SAMPLE);
    assert_failed(&client.result(call), "DESCARTES_TIMEOUT");
    assert_eq!(client.expect("notifications/cancelled")["params"]["requestId"], request["id"]);
}

#[test]
fn a_refused_cut_off_or_empty_answer_is_no_approval_and_a_step_tries_again() {
    for (field, response, cause) in [
        ("error", json!({"code": -1, "message": "User rejected"}), "User rejected"),
        ("result", message(no_doubts(), "maxTokens"), "DESCARTES_MAX_TOKENS"),
        ("result", message(" ", "endTurn"), "no text"),
        ("result", json!({}), "no message"),
    ] {
        let project = Project::new();
        let (mut client, call) = start(&project, LEGACY);
        let request = client.expect(SAMPLE);
        client.send(json!({"jsonrpc": "2.0", "id": request["id"], field: response}));
        let failed = client.result(call);
        assert_failed(&failed, cause);

        let call = client.start_call("step", json!({"run_id": failed["run_id"]}));
        let request = client.expect(SAMPLE);
        client.reply(&request, message(no_doubts(), "endTurn"));
        assert_eq!(client.result(call)["proceed"], true);
    }
}
