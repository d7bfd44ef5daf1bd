//! The server, given loose or wrong input.

use serde_json::json;

use crate::client::{Client, LEGACY, MODERN};
use crate::project::{PLAN, Project, refutation, reply_to, revised_plan};

#[test]
fn numbers_and_objects_may_come_as_strings_and_blanks_are_left_out() {
    let project = Project::new();
    let mut client = Client::connect(&project, MODERN);
    let loose = json!({"prompt": PLAN, "max_passes": "1", "plan_path": "", "root": null});
    let started = client.call("doubt", loose);
    let run_id = &started["run_id"];

    let replies = json!([reply_to(&started, refutation().to_string().into())]).to_string();
    let finished = client.call("step", json!({"run_id": run_id, "replies": replies}));
    assert_eq!(finished["stop"], "ceiling");
    assert_eq!(finished["plan"], revised_plan());
    let id = finished["doubt_log"][0]["id"].to_string();
    assert_eq!(client.call("report", json!({"run_id": run_id, "doubt": id}))["status"], "REFUTED");
}

#[test]
fn passes_out_of_range_are_clamped() {
    let project = Project::new();
    let mut client = Client::connect(&project, MODERN);
    for (passes, state) in [(-3.0, "finished"), (0.0, "needs_replies"), (1e30, "needs_replies")] {
        let started = client.call("doubt", json!({"prompt": PLAN, "max_passes": passes}));
        let replies = [reply_to(&started, refutation())];
        let stepped = client.call("step", json!({"run_id": started["run_id"], "replies": replies}));
        assert_eq!(stepped["state"], state, "with {passes}");
    }
}

#[test]
fn a_bad_call_names_its_fault_and_changes_nothing() {
    let project = Project::new();
    let mut client = Client::connect(&project, LEGACY);
    let started = client.call("doubt", json!({"prompt": PLAN}));
    let run_id = &started["run_id"];
    let before = client.call("report", json!({"run_id": run_id}));
    let malformed = [reply_to(&started, json!({"doubts": 7}))];

    for (tool, arguments, expected) in [
        ("doubt", json!({}), "`prompt`: is empty"),
        ("doubt", json!({"prompt": " \n"}), "`prompt`: is empty"),
        ("doubt", json!({"prompt": 7}), "`prompt`: must be a string, not 7. The plan's text"),
        ("doubt", json!({"plan": PLAN}), "`plan`: is not an argument of this tool, which takes"),
        ("doubt", json!({"prompt": PLAN, "max_passes": "few"}), "`max_passes`: must be a whole"),
        ("doubt", json!({"plan_path": "absent.md"}), "`plan_path`"),
        ("doubt", json!({"prompt": PLAN, "root": ".."}), "`root`"),
        ("doubt", json!({"prompt": "x".repeat((1 << 20) + 1)}), "1 MiB"),
        ("doubt", json!({"x".repeat(100_000): 1}), "which takes `prompt`"),
        ("step", json!({}), "`run_id`: is missing. The id that `doubt` returned."),
        ("step", json!({"run_id": "nosuchrun"}), "there is no run"),
        ("step", json!({"run_id": run_id, "replies": "[{"}), "`replies`"),
        ("step", json!({"run_id": run_id, "replies": [{"task": 999, "reply": {}}]}), "999"),
        ("step", json!({"run_id": run_id, "replies": malformed}), "reply.doubts"),
        ("verdict", json!({}), "`run_id`: is missing"),
        ("report", json!({"run_id": run_id, "doubt": -1}), "`doubt`"),
        ("report", json!({"run_id": run_id, "doubt": 999}), "no doubt 999"),
    ] {
        let refusal = client.refusal(tool, arguments);
        assert!(refusal.contains(expected), "expected {expected:?} in {refusal:?}");
        assert!(refusal.len() < 5000);
    }
    assert_eq!(client.call("report", json!({"run_id": run_id})), before);
}

#[test]
fn a_context_past_its_limit_is_refused_by_name() {
    let project = Project::new();
    let mut client = Client::connect(&project, LEGACY);
    let refusal = client.refusal("doubt", json!({"prompt": PLAN, "context": "x".repeat(33 << 20)}));
    assert!(refusal.contains("`context`") && refusal.contains("32 MiB"), "{refusal}");
}

#[test]
fn a_result_of_the_wrong_shape_does_not_proceed() {
    let project = Project::new();
    let mut client = Client::connect(&project, MODERN);
    for result in [
        json!({"converged": "false"}),
        json!({"converged": true, "open_doubts": 9}),
        json!({}),
        json!([]),
        json!("prose"),
    ] {
        let verdict = client.call("verdict", json!({"result": result}));
        assert_eq!(verdict["proceed"], false);
        assert!(verdict["blocking_questions"][0].is_string(), "{verdict}");
    }
}

#[test]
fn the_server_outlives_broken_messages_and_answers_those_with_an_id() {
    let project = Project::new();
    let mut client = Client::launch(&project);
    for noise in ["", "not json", "[1,", r#"{"jsonrpc":"2.0","id":70,"result":{}}"#] {
        client.send(noise);
    }
    client.greet(LEGACY);

    let too_deep = "[".repeat(10_000) + &"]".repeat(10_000);
    for prompt in [&too_deep, r#""half a pair \ud83d""#] {
        let params = format!(r#"{{"name":"doubt","arguments":{{"prompt":{prompt}}}}}"#);
        client.send(format!(
            r#"{{"method":"tools/call","params":{params},"jsonrpc":"2.0","id":71}}"#
        ));
        let message = client.response(71)["error"]["message"].to_string();
        assert!(message.contains("cannot be read"), "{message}");
    }
    let unknown = client.request("tools/call", json!({"name": "trust"}));
    assert!(unknown["error"]["message"].to_string().contains("use doubt, step"), "{unknown}");
    assert_eq!(client.call("doubt", json!({"prompt": PLAN}))["state"], "needs_replies");
}
