//! Which engine runs.

use std::sync::Arc;

use descartes_engine::{Caller, DoubtRequest, Engine, Error};
use serde_json::json;
use wiremock::ResponseTemplate;

use super::script::*;
use crate::support::*;

#[tokio::test]
async fn the_first_available_engine_runs() {
    let (project, server) = (Project::new(), serve(says(no_doubts())).await);
    let url = format!("{}/v1", server.uri());
    let vars = [
        ("FIREWORKS_API_KEY", "fireworks-key"),
        ("OPENROUTER_API_KEY", "openrouter-key"),
        ("DESCARTES_BASE_URL", &*url),
        ("ANTHROPIC_API_KEY", "anthropic-key"),
    ];
    let sampling = Caller::mcp().with_sampler(Arc::new(Sampler(Some(no_doubts()))));
    let cases = [
        (&vars[..], sampling.clone(), Engine::FireworksPanel, vec!["Bearer fireworks-key"; 3]),
        (&vars[1..], sampling, Engine::ClaudeSampling, vec![]),
        (&vars[1..], Caller::mcp(), Engine::OpenRouter, vec!["Bearer openrouter-key"]),
        (&vars[2..], Caller::mcp(), Engine::OpenAiCompatible, vec!["no key"]),
        (&vars[3..], Caller::mcp(), Engine::HostAgent, vec![]),
        (&vars[3..], Caller::command_line(), Engine::TemplateFallback, vec![]),
    ];
    for (vars, caller, engine, keys) in cases {
        let (descartes, before) =
            (start_at(&project, &server, vars), requests(&server).await.len());
        let mut outcome = descartes.doubt(DoubtRequest::plan(PLAN), &caller).await.unwrap();
        if engine == Engine::HostAgent {
            outcome = finish(&descartes, outcome).await;
        }
        assert_eq!(outcome.report().engine, engine.name());
        assert_eq!(outcome.verdict().proceed, engine != Engine::TemplateFallback);
        let sent = requests(&server).await.split_off(before);
        let headers = sent.iter().map(|request| request.headers.get("authorization"));
        let sent_keys = headers.map(|key| key.map_or("no key", |key| key.to_str().unwrap()));
        assert_eq!(Vec::from_iter(sent_keys), keys, "{engine}");
    }
}

#[test]
fn an_engine_is_stored_and_parsed_by_its_name() {
    for &engine in Engine::ALL {
        assert_eq!(json!(engine), engine.name());
        assert_eq!(engine.name().parse::<Engine>().unwrap(), engine);
        assert_eq!(engine.short_name().parse::<Engine>().unwrap(), engine);
    }
}

#[tokio::test]
async fn a_named_engine_that_cannot_run_says_what_it_needs() {
    let (project, server) = (Project::new(), serve(says(no_doubts())).await);
    let needs = [
        ("fireworks", "FIREWORKS_API_KEY"),
        ("sampling", "declares sampling"),
        ("openrouter", "OPENROUTER_API_KEY"),
        ("openai", "DESCARTES_BASE_URL"),
        ("anthropic", "ANTHROPIC_API_KEY"),
    ];
    for (name, need) in needs {
        let placeholder = ("OPENROUTER_API_KEY", "${OPENROUTER_API_KEY}");
        let descartes = start_at(&project, &server, &[("DESCARTES_ENGINE", name), placeholder]);
        let error = descartes.doubt(DoubtRequest::plan(PLAN), &Caller::mcp()).await.unwrap_err();
        assert!(
            matches!(error, Error::Engine { .. }) && error.to_string().contains(need),
            "{error}"
        );
    }
    assert!(requests(&server).await.is_empty());
}

#[tokio::test]
async fn anthropic_runs_when_named() {
    let (project, server) = (Project::new(), serve(ResponseTemplate::new(404)).await);
    let content = json!([{"type": "text", "text": no_doubts().to_string()}]);
    let message = json!({"content": content, "stop_reason": "end_turn"});
    mount_at(&server, "/v1/messages", ResponseTemplate::new(200).set_body_json(message)).await;
    let vars = [("ANTHROPIC_API_KEY", "anthropic-key"), ("DESCARTES_MODEL", "chosen")];

    let mut request = DoubtRequest::plan(PLAN);
    request.engine = Some(Engine::Anthropic);
    let outcome = start_at(&project, &server, &vars).doubt(request, &Caller::mcp()).await.unwrap();
    assert_eq!((&*outcome.report().engine, outcome.verdict().proceed), ("anthropic", true));
    assert_eq!(sent_to(&server, "/v1/messages").await[0]["model"], "chosen");
}

#[cfg(unix)]
#[tokio::test]
async fn an_agent_s_program_is_started_only_when_named() {
    use std::os::unix::fs::PermissionsExt;

    let (project, server) = (Project::new(), serve(ResponseTemplate::new(404)).await);
    let result = json!({"type": "result", "subtype": "success", "is_error": false, "structured_output": no_doubts()});
    let script = format!("#!/bin/sh\ncat > \"$0.started\"\necho '{result}'\n");
    let program = project.write("claude", &script);
    std::fs::set_permissions(program, PermissionsExt::from_mode(0o755)).unwrap();

    let unasked = start_at(&project, &server, &[]);
    for caller in [Caller::mcp(), Caller::command_line()] {
        unasked.doubt(DoubtRequest::plan(PLAN), &caller).await.unwrap();
        unasked.doctor(&caller).await;
    }
    assert!(!project.path("claude.started").exists());

    let outcome = begin(&start_at(&project, &server, &[("DESCARTES_ENGINE", "claude-cli")])).await;
    assert_eq!(outcome.report().engine, "claude-cli", "{}", outcome.report().note);
    assert!(outcome.verdict().proceed && project.path("claude.started").exists());
}
