//! The server, used as intended.

use serde_json::{Value, json};

use crate::client::{Client, LEGACY, MODERN, REVISIONS};
use crate::model::Model;
use crate::project::{PLAN, Project, TRUTH, no_doubts, refutation, reply_to, revised_plan};

fn step(client: &mut Client, result: &Value, reply: Value) -> Value {
    client.call("step", json!({"run_id": result["run_id"], "replies": [reply_to(result, reply)]}))
}

#[test]
fn a_client_without_sampling_completes_a_run_on_every_revision_and_is_asked_nothing() {
    for revision in REVISIONS {
        let project = Project::new();
        let mut client = Client::connect(&project, revision);
        let started = client.call("doubt", json!({"plan_path": "plan.md"}));
        let run = json!({"run_id": started["run_id"]});
        assert_eq!(client.call("verdict", run.clone())["proceed"], false);

        let refuted = step(&mut client, &started, refutation());
        let finished = step(&mut client, &refuted, no_doubts());
        assert_eq!(finished["state"], "finished");
        assert_eq!(finished["engine"], "host-agent");
        assert_eq!(finished["plan"], revised_plan());

        let approval = json!({"proceed": true, "blocking_questions": []});
        assert_eq!(client.call("verdict", run.clone()), approval);
        assert_eq!(client.call("verdict", json!({"result": finished})), approval);
        assert_eq!(client.call("report", run)["doubt_log"], finished["doubt_log"]);
        let id = &finished["doubt_log"][0]["id"];
        let doubt = client.call("report", json!({"run_id": started["run_id"], "doubt": id}));
        assert_eq!(doubt["receipts"][0]["quote"], TRUTH);
        let page = client.call("report", json!({"run_id": started["run_id"], "plan_page": 1}));
        assert_eq!(page["plan"], revised_plan());

        let requests: Vec<_> = client.heard.iter().filter(|sent| !sent["id"].is_null()).collect();
        assert!(requests.is_empty(), "on {revision}: {requests:?}");
    }
}

#[test]
fn the_listing_is_small_and_plain_and_opens_nothing() {
    let project = Project::new();
    let mut client = Client::connect(&project, LEGACY);
    assert_eq!(client.greeting["serverInfo"]["name"], "descartes");
    let instructions = client.greeting["instructions"].as_str().unwrap().chars().count();
    assert!((1..2000).contains(&instructions), "{instructions} characters");

    let listing = client.request("tools/list", json!({}));
    let tools = listing["result"]["tools"].as_array().unwrap();
    let mut size = 0;
    for tool in tools {
        let shown = json!([tool["name"], tool["description"], tool["inputSchema"]]).to_string();
        size += shown.chars().count();
        assert_eq!(tool["annotations"]["readOnlyHint"], tool["name"] != "answer");
        for (name, field) in tool["inputSchema"]["properties"].as_object().unwrap() {
            assert!(field["type"].is_string() && field["description"].is_string(), "{name}");
        }
        assert!(!shown.contains('$') && !shown.contains("\"format\""), "{shown}");
    }
    assert_eq!(tools.len(), 8);
    assert!(size < 6000, "{size} characters");
    assert!(listing["result"]["tools"].to_string().len() < 6000, "with their annotations");
    assert!(!project.store().exists());
}

#[test]
fn a_run_goes_on_after_a_restart() {
    let project = Project::new();
    let started = Client::connect(&project, LEGACY).call("doubt", json!({"prompt": PLAN}));
    let refuted = step(&mut Client::connect(&project, MODERN), &started, refutation());
    let finished = step(&mut Client::connect(&project, LEGACY), &refuted, no_doubts());
    assert_eq!(finished["plan"], revised_plan());
}

#[test]
fn progress_rises_and_is_sent_only_for_a_token() {
    for revision in [LEGACY, MODERN] {
        let project = Project::new();
        let mut client = Client::connect(&project, revision);
        let started = client.call("doubt", json!({"prompt": PLAN}));
        assert!(client.heard("notifications/progress").is_empty());

        client.meta["progressToken"] = json!("token");
        step(&mut client, &started, refutation());
        let progress = client.heard("notifications/progress");
        assert!(!progress.is_empty());
        assert!(progress.iter().all(|p| p["progressToken"] == "token" && p["message"].is_string()));
        assert!(progress.is_sorted_by(|a, b| a["progress"].as_f64() < b["progress"].as_f64()));
    }
}

#[test]
fn log_lines_follow_the_sessions_level_or_else_the_requests() {
    let is_logged = |client: &mut Client| {
        client.heard.clear();
        client.call("doubt", json!({"prompt": PLAN}));
        !client.heard("notifications/message").is_empty()
    };
    let project = Project::new();
    let mut legacy = Client::connect(&project, LEGACY);
    assert!(is_logged(&mut legacy));
    legacy.request("logging/setLevel", json!({"level": "warning"}));
    assert!(!is_logged(&mut legacy));

    let mut modern = Client::connect(&project, MODERN);
    assert!(!is_logged(&mut modern));
    modern.meta["io.modelcontextprotocol/logLevel"] = json!("info");
    assert!(is_logged(&mut modern));
}

#[test]
fn cancelling_a_call_stops_its_request_to_the_model() {
    for revision in [LEGACY, MODERN] {
        let (model, project) = Model::with_project();
        let mut client = Client::connect(&project, revision);
        let id =
            client.start("tools/call", json!({"name": "doubt", "arguments": {"prompt": PLAN}}));
        let mut request = model.next_request();
        let params = json!({"requestId": id});
        client
            .send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}));
        assert!(request.is_abandoned());
        assert!(client.request("tools/list", json!({}))["result"]["tools"].is_array());
    }
}

#[test]
fn the_server_ends_with_its_input() {
    for revision in [None, Some(LEGACY), Some(MODERN)] {
        let project = Project::new();
        let mut client = Client::launch(&project);
        revision.inspect(|revision| client.greet(revision));
        drop(client.server.stdin.take());
        assert!(client.exit_status().success());
    }
}

#[cfg(unix)]
#[test]
fn the_server_ends_on_sigint_even_during_a_call() {
    let (model, project) = Model::with_project();
    let mut client = Client::connect(&project, MODERN);
    client.start("tools/call", json!({"name": "doubt", "arguments": {"prompt": PLAN}}));
    let _unanswered = model.next_request();
    crate::client::interrupt(&client.server);
    assert!(client.server.wait().unwrap().success());
}
