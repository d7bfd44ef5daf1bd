//! Work that spans several sittings: questions answered in parts, and a plan that is doubted again.

use super::*;
use crate::client::{Client, MODERN};
use crate::project::{TRUTH, revised_plan};

fn question_ids(result: &Value) -> Vec<&Value> {
    items(&result["questions"]).iter().map(|question| &question["id"]).collect()
}

#[test]
fn a_server_that_is_killed_after_two_of_three_answers_asks_only_the_third() {
    let project = Project::new();
    let asked = ask(&project, "archive", 3);
    let (id, ids) = (run_id(&asked), question_ids(&asked));
    let mut client = Client::connect(&project, MODERN);
    let answers = json!([{"id": ids[0], "answer": "A"}, {"id": ids[1], "answer": "B"}]);
    client.call("answer", json!({"run_id": id, "answers": answers}));
    drop(client);

    let report = Client::connect(&project, MODERN).call("report", json!({"run_id": id}));
    assert_eq!(question_ids(&report), [ids[2]]);
}

#[test]
fn of_thirty_questions_five_are_asked_and_one_call_settles_those_alone() {
    let project = Project::new();
    let asked = ask(&project, "archive", 30);
    let (id, ids) = (run_id(&asked), question_ids(&asked));
    assert_eq!((ids.len(), &asked["open_doubts"]), (5, &json!(30)));

    let third = format!("{}=A", ids[2]);
    let after = conclude(&project, call(&project, "", &["answer", id, &third, "--accept-rest"]));
    assert_eq!((&after["open_doubts"], &after["proceed"]), (&json!(25), &json!(false)));
    for entry in items(&after["doubt_log"]).iter().filter(|entry| ids.contains(&&entry["id"])) {
        let expected = if entry["id"] == *ids[2] {
            ["Delete", "relayed"]
        } else {
            ["Keep", "accepted_advice"]
        };
        assert_eq!([&entry["resolution"], &entry["via"]], expected);
    }
}

#[test]
fn a_second_run_judges_nothing_and_an_edit_reopens_only_its_claim() {
    const REFRESH: &str = "pub fn refresh_entries() {}";
    let project = Project::new();
    project.write("src/refresh.rs", REFRESH);
    let mut answered = refutation();
    answered["doubts"].as_array_mut().unwrap().push(json!({
        "operator": "assumption", "kind": "code", "impact": "high",
        "doubt": "Can entries be refreshed?", "claim": "A function can refresh entries",
        "answer": {
            "status": "CONFIRMED", "resolution": "One can.",
            "citations": [{"source": "src/refresh.rs", "quote": REFRESH}],
        },
    }));
    let mut bare = json!({"doubts": answered["doubts"]});
    for doubt in bare["doubts"].as_array_mut().unwrap() {
        doubt.as_object_mut().unwrap().remove("answer");
    }
    let raise = |reply: &Value| step(&project, &call(&project, "", START), reply.clone());
    conclude(&project, raise(&answered));

    let second = raise(&bare);
    assert_eq!(second["next"]["tasks"][0]["kind"], "raise", "{second}");
    let second = step(&project, &second, no_doubts());
    assert_eq!((&second["proceed"], &second["plan"]), (&json!(true), &json!(revised_plan())));
    assert_eq!(project.run(&["recheck"]).code, Some(0));

    project.write("src/cache.rs", TRUTH.replace("60", "3600"));
    assert_eq!(project.run(&["recheck"]).code, Some(1));
    assert_eq!(project.run(&["verdict", run_id(&second)]).code, Some(1));
    let third = raise(&bare);
    let judged = items(&third["next"]["tasks"]).iter().flat_map(|task| items(&task["doubts"]));
    let claims: Vec<_> = judged.map(|doubt| &doubt["claim"]).collect();
    assert_eq!(claims, ["Cache entries expire after an hour"]);
}
