//! `doctor`.

use descartes_engine::{Area, Caller, Descartes, Diagnosis, Health, SetupCheck};
use serde_json::json;
use wiremock::{Request, ResponseTemplate};

use super::script::*;
use crate::support::*;

fn within(diagnosis: &Diagnosis, area: Area) -> Vec<&SetupCheck> {
    diagnosis.checks.iter().filter(|check| check.area == area).collect()
}

#[tokio::test]
async fn with_nothing_configured_all_is_well_and_nothing_is_sent() {
    let (project, server) = (Project::new(), serve(says(json!({"ok": true}))).await);
    let inherited = [("ANTHROPIC_API_KEY", "anthropic-key")];
    let diagnosis = start_at(&project, &server, &inherited).doctor(&Caller::command_line()).await;

    assert!(diagnosis.is_healthy() && requests(&server).await.is_empty(), "{diagnosis:#?}");
    let engines = within(&diagnosis, Area::Engine);
    assert!(engines[0].detail.starts_with("template-fallback, because no model"));
    assert!(engines[1].detail.starts_with("host-agent, because"));
    assert!(within(&diagnosis, Area::Root)[0].detail.ends_with("(files: 1)"));
    let unset =
        json!({"area": "key", "name": "FIREWORKS_API_KEY", "status": "off", "detail": "not set"});
    assert_eq!(diagnosis.to_json()["checks"][2], unset);
}

#[tokio::test]
async fn each_configured_model_is_asked() {
    let server = serve(|request: &Request| match body(request)["model"].as_str() {
        Some("ash" | "routed") => says("```json\n{\"ok\": true}\n```"),
        Some("birch") => says("Gladly!"),
        _ => ResponseTemplate::new(404),
    })
    .await;
    mount_at(&server, "/search", page(ANSWER)).await;
    let vars = [
        ("FIREWORKS_API_KEY", "fireworks-key"),
        ("DESCARTES_PANEL_MODELS", "ash,birch,cedar"),
        ("OPENROUTER_API_KEY", "openrouter-key"),
        ("OPENROUTER_MODEL", "routed"),
        ("EXA_API_KEY", "exa-key-for-tests"),
    ];
    let project = Project::new();
    let diagnosis = start_at(&project, &server, &vars).doctor(&Caller::command_line()).await;

    let models = within(&diagnosis, Area::Model);
    let answers = models.iter().map(|check| (&*check.name, check.health == Health::Ok));
    let expected = [
        ("fireworks-panel: ash", true),
        ("fireworks-panel: birch", false),
        ("fireworks-panel: cedar", false),
        ("openrouter: routed", true),
    ];
    assert_eq!(Vec::from_iter(answers), expected);
    assert!(models[2].remedy().unwrap().contains("DESCARTES_PANEL_MODELS"));
    assert_eq!(within(&diagnosis, Area::Web)[0].health, Health::Ok);
    assert_eq!(diagnosis.to_json()["healthy"], false);
    assert!(!diagnosis.to_json().to_string().contains("-key"));
}

#[tokio::test]
async fn each_fault_of_the_set_up_has_its_remedy() {
    let project = Project::new();
    project.write("data", "a file where the folder should be");
    let vars = [
        ("DESCARTES_ENGINE", "openrouter"),
        ("DESCARTES_WAIT", "soon"),
        ("DESCARTES_API_KEY", "stray-key"),
        ("DESCARTES_ROOT", "none"),
    ];
    let diagnosis = Descartes::new(project.settings(&vars)).doctor(&Caller::mcp()).await;

    let problems = diagnosis
        .checks
        .iter()
        .filter_map(|check| Some((check.area, format!("{} {}", check.detail, check.remedy()?))));
    let problems = Vec::from_iter(problems);
    let expected = [
        (Area::Engine, "OPENROUTER_API_KEY"),
        (Area::Engine, "OPENROUTER_API_KEY"),
        (Area::Key, "DESCARTES_BASE_URL"),
        (Area::Store, "DESCARTES_HOME"),
        (Area::Settings, "DESCARTES_WAIT"),
    ];
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");
    for ((area, text), (expected_area, setting)) in problems.iter().zip(expected) {
        assert!(*area == expected_area && text.contains(setting), "{text}");
    }
    assert_eq!(within(&diagnosis, Area::Root)[0].health, Health::Off);
}
