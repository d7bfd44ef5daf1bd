//! Keys and files that must go nowhere.

use descartes_engine::{Caller, Descartes, DoubtRequest};
use serde_json::json;
use wiremock::{MockServer, Request, ResponseTemplate};

use super::script::*;
use crate::support::*;

/// It has no shape by which a pattern could know it.
const KEY: &str = "plain-words-only";

#[tokio::test]
async fn a_key_that_a_provider_echoes_reaches_no_result_or_store() {
    let server = MockServer::start().await;
    let echo = json!({"error": {"message": format!("{KEY} is not a valid key")}});
    for route in ["/v1/chat/completions", "/v1/messages", "/search"] {
        mount_at(&server, route, ResponseTemplate::new(401).set_body_json(&echo)).await;
    }
    let url = format!("{}/v1", server.uri());
    let engines = [
        ("fireworks", "FIREWORKS_API_KEY"),
        ("openrouter", "OPENROUTER_API_KEY"),
        ("openai", "DESCARTES_API_KEY"),
        ("anthropic", "ANTHROPIC_API_KEY"),
    ];
    for (engine, name) in engines {
        let vars = [
            ("DESCARTES_ENGINE", engine),
            ("DESCARTES_BASE_URL", &url),
            (name, KEY),
            ("EXA_API_KEY", KEY),
        ];
        let (project, caller) = (Project::new(), Caller::mcp());
        let descartes = start_at(&project, &server, &vars);
        let outcome = begin(&descartes).await;
        assert!(!outcome.verdict().proceed && outcome.report().note.contains(name));
        let texts = [
            outcome.to_full_json().to_string(),
            descartes.ground(QUESTION, &caller).await.unwrap().to_json().to_string(),
            descartes.doctor(&caller).await.to_json().to_string(),
            stored(&project),
        ];
        for text in texts {
            assert!(text.contains("is not a valid key") && !text.contains(KEY), "{engine}");
        }
    }
}

#[tokio::test]
async fn a_key_that_is_set_as_a_model_s_name_reaches_no_result_or_store() {
    let shaped = format!("sk-{}", "a1B2".repeat(8));
    for (key, is_served) in [(KEY, true), (KEY, false), (&*shaped, true), (&*shaped, false)] {
        let answer = citing("CONFIRMED", "src/http.rs", "const MAX_RETRIES: u32 = 3;");
        let doubt = doubt("code", "Are retries bounded?", "Retries have a maximum.");
        let (member, name) = (model(doubt, move |_: &Request| answer.clone()), key.to_owned());
        let server = serve(move |request: &Request| {
            let is_known = is_served || body(request)["model"] != name;
            if is_known { member(request) } else { ResponseTemplate::new(404) }
        })
        .await;
        let (url, panel) = (format!("{}/v1", server.uri()), format!("ash,{key},birch,elm"));
        for engine in ["fireworks", "openrouter", "openai"] {
            let vars = [
                ("DESCARTES_ENGINE", engine),
                ("DESCARTES_BASE_URL", &url),
                ("FIREWORKS_API_KEY", "fireworks-key"),
                ("OPENROUTER_API_KEY", "openrouter-key"),
                ("ANTHROPIC_API_KEY", KEY),
                ("DESCARTES_PANEL_MODELS", &panel),
                ("OPENROUTER_MODEL", key),
                ("DESCARTES_MODEL", key),
            ];
            let project = Project::new();
            let descartes = start_at(&project, &server, &vars);
            let (result, store) = (begin(&descartes).await.to_full_json(), stored(&project));
            assert!(!result.to_string().contains(key), "{result}");
            assert!(store.contains("[masked]") && !store.contains(key), "{engine}");
        }
    }
}

#[tokio::test]
async fn one_provider_s_key_is_not_passed_to_another() {
    let server = serve_exa(page(&format!("{ANSWER} Sign in with {KEY}."))).await;
    let doubt = doubt("world", &format!("{QUESTION} For {KEY}."), "A Quillbase row holds 2 MB.");
    mount(&server, model(doubt, |_: &Request| citing("CONFIRMED", PAGE, ANSWER))).await;
    let (project, exa) = (Project::new(), ("EXA_API_KEY", "exa-key-for-tests"));
    let vars = [("OPENROUTER_API_KEY", "openrouter-key"), ("ANTHROPIC_API_KEY", KEY), exa];
    let descartes = start_at(&project, &server, &vars);
    assert!(begin(&descartes).await.verdict().proceed);

    let grounded = descartes.ground(QUESTION, &Caller::mcp()).await.unwrap().to_json();
    let sent = String::from_iter(requests(&server).await.iter().map(|sent| body(sent).to_string()));
    for text in [sent, grounded.to_string(), stored(&project)] {
        assert!(text.contains("Sign in with [masked]") && !text.contains(KEY));
    }
}

#[tokio::test]
async fn an_env_file_and_a_link_out_of_the_root_are_never_evidence() {
    for source in [".env", "notes.txt", "../outside.txt"] {
        let project = Project::new();
        project.write("repo/.env", "# The retries password\nRETRIES_LOGIN=marmalade\n");
        project.write("outside.txt", "The retries password is marmalade.\n");
        #[cfg(unix)]
        std::os::unix::fs::symlink("../outside.txt", project.path("repo/notes.txt")).unwrap();

        let answer = citing("CONFIRMED", source, "The retries password");
        let doubt = doubt("code", "Do retries have a password?", "Retries have a password.");
        let server = serve(model(doubt, move |_: &Request| answer.clone())).await;
        let descartes = project.start_with(&server, &[]);
        let outcome = descartes.doubt(DoubtRequest::plan(PLAN), &Caller::mcp()).await.unwrap();

        assert!(!outcome.verdict().proceed && outcome.report().doubt_log[0].receipts.is_empty());
        let prompts = String::from_iter(requests(&server).await.iter().map(prompt));
        assert!(prompts.contains("MAX_RETRIES"));
        let hits = descartes.search("retries password", None, 9).await.unwrap().to_json();
        let seen =
            [prompts, hits.to_string(), outcome.to_full_json().to_string(), stored(&project)];
        assert!(seen.iter().all(|text| !text.contains("marmalade")), "{source}");
    }
}

#[tokio::test]
async fn a_key_in_a_field_that_a_reply_repeats_is_not_stored() {
    let project = Project::new();
    let descartes = Descartes::new(project.settings(&[("ANTHROPIC_API_KEY", KEY)]));
    let reply = format!(r#"{{"notes": ["Use {KEY}."], "notes": [], "doubts": []}}"#);
    step(&descartes, &begin(&descartes).await, reply.into()).await;
    assert!(!stored(&project).contains(KEY));
}
