//! The user's answers, passed on through the tool or the command.

use serde_json::json;

use crate::agent::{self, finish, preference, question_ids, recorded, with_questions};
use crate::client::{Client, LEGACY, MODERN};
use crate::project::Project;

const OPEN: &str = "NEEDS_HUMAN";

#[test]
fn one_call_takes_a_letter_and_the_advice_on_the_rest_and_the_run_then_proceeds() {
    let project = Project::new();
    let asked = with_questions(&project, 3);
    let (run, ids) = (&asked.run, asked.questions());
    let answers = json!([{"id": ids[2], "answer": "B"}]);
    let result = Client::connect(&project, MODERN)
        .call("answer", json!({"run_id": run, "answers": answers, "accept_rest": true}));
    assert_eq!(result["next"]["tasks"][0]["kind"], "revise");
    let advice = "Keep (accepted_advice)";
    assert_eq!(recorded(&project, run, &ids), [advice, advice, "Drop (relayed)"]);

    let finished = finish(&project, run).result;
    assert_eq!(finished["proceed"], true);
    assert!(finished["plan"].as_str().unwrap().contains(&format!("On {}: Drop", ids[2])));
}

#[test]
fn silence_is_not_consent_and_nor_is_advice_that_was_never_given() {
    let project = Project::new();
    let mut unadvised = preference(1);
    unadvised.as_object_mut().unwrap().remove("recommend");
    let asked = agent::doubt(&project, json!({"doubts": [preference(0), unadvised]}));
    let (run, ids) = (&asked.run, asked.questions());

    let silent = project.run(&["answer", run]);
    assert_eq!(silent.code, Some(1));
    assert!(silent.stderr.contains("nothing was recorded"), "{silent:?}");
    assert_eq!(recorded(&project, run, &ids), [OPEN, OPEN]);

    project.run(&["answer", run, "--accept-rest"]);
    assert_eq!(recorded(&project, run, &ids), ["Keep (accepted_advice)", OPEN]);
    assert_eq!(finish(&project, run).result["proceed"], false);
}

#[test]
fn of_thirty_open_doubts_the_five_that_matter_most_are_asked_and_the_rest_stay_open() {
    let project = Project::new();
    let mut doubts = Vec::from_iter((0..30).map(preference));
    doubts[29]["impact"] = json!("high");
    let asked = agent::doubt(&project, json!({"doubts": doubts}));
    assert_eq!((asked.questions().len(), &asked.result["open_doubts"]), (5, &json!(30)));
    assert_eq!(asked.result["questions"][0]["question"], "Should feature29 stay?");

    let mut client = Client::connect(&project, LEGACY);
    client.call("answer", json!({"run_id": asked.run, "accept_rest": true}));
    let next = finish(&project, &asked.run);
    assert_eq!((&next.result["open_doubts"], &next.result["proceed"]), (&json!(25), &json!(false)));
    assert_eq!(next.questions().len(), 5);
    assert!(next.questions().iter().all(|id| !asked.questions().contains(id)));
}

#[test]
fn a_client_without_forms_gets_the_questions_and_is_told_what_to_do() {
    let project = Project::new();
    let asked = with_questions(&project, 2);
    for (revision, capabilities) in [
        (LEGACY, json!({})),
        (MODERN, json!({})),
        (MODERN, json!({"elicitation": {"url": {}}})),
        ("2025-03-26", json!({"elicitation": {}})),
    ] {
        let mut client = Client::declaring(&project, revision, capabilities);
        let result = client.call("answer", json!({"run_id": asked.run}));
        assert_eq!(question_ids(&result), asked.questions());
        assert!(result["hint"].as_str().unwrap().contains("Put `questions` to the user"));
        assert!(client.heard("elicitation/create").is_empty());
    }
}

#[test]
fn the_command_takes_letters_words_a_risk_and_the_advice_at_once() {
    let project = Project::new();
    let asked = with_questions(&project, 5);
    let (run, ids) = (&asked.run, asked.questions());
    let [letter, words, risk] = [(0, "b"), (1, "keep it if x=1"), (2, "a prototype")]
        .map(|(index, answer)| format!("{}={answer}", ids[index]));
    let bare = ids[3].to_string();
    let risks = ["--accept-risk", &risk, "--accept-risk", &bare];
    project.run(&[&["answer", run, &letter, &words, "--accept-rest"], &risks[..]].concat());
    let expected = [
        "Drop (relayed)",
        "keep it if x=1 (relayed)",
        "Risk accepted: a prototype (relayed)",
        "Risk accepted: no reason was given (relayed)",
        "Keep (accepted_advice)",
    ];
    assert_eq!(recorded(&project, run, &ids), expected);
    finish(&project, run);
    assert_eq!(project.run(&["verdict", run]).code, Some(0));
}

#[test]
fn the_command_takes_json_from_a_file_or_a_pipe() {
    let project = Project::new();
    let asked = with_questions(&project, 4);
    let (run, ids) = (&asked.run, asked.questions());
    let answer = |index: usize| json!([{"id": ids[index], "answer": "B"}]);
    project.write("../answers.json", format!("\u{feff}{}\r\n", answer(0)));
    project.run(&["answer", run, "../answers.json"]);
    project.pipe(answer(1), &["answer", run, "-"]);
    project.pipe(answer(2), &["answer", run, "--accept-rest"]);
    let dropped = "Drop (relayed)";
    assert_eq!(
        recorded(&project, run, &ids),
        [dropped, dropped, dropped, "Keep (accepted_advice)"]
    );
}

#[test]
fn one_bad_answer_records_none() {
    let project = Project::new();
    let asked = with_questions(&project, 2);
    let (run, ids) = (asked.run.as_str(), asked.questions());
    let (good, blank) = (&*format!("{}=A", ids[0]), &*format!("{}= ", ids[1]));
    for (input, args, expected) in [
        ("", &[run, good, "999=A"][..], "no doubt 999"),
        ("", &[run, good, blank], "is empty"),
        ("", &[run, good, good], "answered twice"),
        ("", &[run, good, "it"], "`it` is neither ID=ANSWER nor a file"),
        ("", &[run, good, "--accept-risk", "all"], "question's id"),
        ("[{", &[run, "--accept-rest"], "not JSON"),
        (r#"[{"answer": "A"}]"#, &[run], "answers[0].id"),
        ("", &["nosuchrun", good], "there is no run"),
    ] {
        project.pipe(input, &[&["answer"], args].concat()).assert_refused(expected);
    }
    let mut client = Client::connect(&project, MODERN);
    let good = json!({"id": ids[0], "answer": "A"});
    for (arguments, expected) in [
        (json!({"answers": [good]}), "`run_id`: is missing"),
        (json!({"run_id": run, "answers": [good, {"id": 999, "answer": "A"}]}), "answers[1].id"),
        (json!({"run_id": run, "answers": [good, {"id": ids[1]}]}), "answers[1].answer"),
        (json!({"run_id": run, "answers": [good], "accept_rest": "maybe"}), "true or false"),
        (json!({"run_id": run, "answers": [good], "via": "direct"}), "`via`: is not an argument"),
    ] {
        let refusal = client.refusal("answer", arguments);
        assert!(refusal.contains(expected), "expected {expected:?} in {refusal:?}");
    }
    assert_eq!(recorded(&project, run, &ids), [OPEN, OPEN]);
}
