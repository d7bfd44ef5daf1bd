//! The checks that send nothing.

use descartes_core::Failure;
use descartes_core::evidence::PlanFilter;
use descartes_repo::Sources;

use super::{Area, Health, SetupCheck, packages, problem};
use crate::services::Services;
use crate::types::caller::FrontEnd;
use crate::{Caller, Engine, RunId, Settings};

pub(super) fn checks(services: &Services, caller: &Caller) -> Vec<SetupCheck> {
    let settings = &services.settings;
    let client = if caller.front_end == FrontEnd::Mcp { caller.clone() } else { Caller::mcp() };
    let mut checks = vec![
        engine("command line", services, &Caller::command_line()),
        engine("MCP", services, &client),
        root(services),
        store(services),
    ];
    checks.extend(keys(settings));
    checks.extend(packages::checks(services));
    checks.extend(settings.warnings.iter().map(|warning| {
        Area::Settings.check("settings", problem("Correct the value, or unset it"), warning)
    }));
    checks
}

fn engine(front_end: &str, services: &Services, caller: &Caller) -> SetupCheck {
    let settings = &services.settings;
    let engine = Engine::choose(settings, caller);
    let unnamed = engine.availability(settings, caller).filter(|_| settings.engine.is_none());
    let mut detail =
        format!("{engine}, because {}", unnamed.unwrap_or("DESCARTES_ENGINE names it"));

    // A client says whether it samples only when it connects.
    let may_sample = caller.front_end == FrontEnd::Mcp && caller.sampler.is_none();
    let health = match services.seats(engine, caller.sampler.clone()) {
        Err(_) if may_sample && engine == Engine::ClaudeSampling => {
            detail.push_str("; the client must declare sampling");
            Health::Ok
        }
        Err(cause) => problem(cause.to_string()),
        Ok(_) if engine == Engine::TemplateFallback => {
            detail.push_str(
                "; it checks references and asks template questions, and never approves a plan. \
                 For a model, set DESCARTES_BASE_URL, OPENROUTER_API_KEY or FIREWORKS_API_KEY",
            );
            Health::Off
        }
        Ok(_) => {
            if may_sample && unnamed.is_some() && engine != Engine::FireworksPanel {
                detail.push_str("; claude-sampling for a client that declares sampling");
            }
            Health::Ok
        }
    };
    Area::Engine.check(front_end, health, detail)
}

fn keys(settings: &Settings) -> impl Iterator<Item = SetupCheck> {
    settings.providers().into_iter().map(|(name, provider)| {
        let (health, detail) = match name {
            _ if provider.key.is_none() => (Health::Off, "not set"),
            "DESCARTES_API_KEY" if provider.base_url.is_none() => (
                problem("Set DESCARTES_BASE_URL to the part before /chat/completions"),
                "set, with no server to send it to",
            ),
            "ANTHROPIC_API_KEY" if settings.engine != Some(Engine::Anthropic) => {
                (Health::Off, "set; the anthropic engine runs only when it is named")
            }
            _ => (Health::Ok, "set"),
        };
        Area::Key.check(name, health, detail)
    })
}

fn root(services: &Services) -> SetupCheck {
    let check = |health, detail: String| Area::Root.check("DESCARTES_ROOT", health, detail);
    let misplaced = || problem("Set DESCARTES_ROOT to the project's folder, or start in it");
    let Some(root) = &services.settings.root else {
        return match services.settings.declines_root {
            true => check(Health::Off, "none, so no file is read".into()),
            false => check(misplaced(), "the launch folder is no project's".into()),
        };
    };
    // The check of an empty plan lists the files and reads none.
    let listed = services.repository(root).map_err(Failure::new).and_then(|repository| {
        Sources::new(Some(repository)).examine_references("", &PlanFilter::default())
    });
    let files = match listed {
        Ok(listed) => listed.files,
        Err(cause) => return check(misplaced(), cause.to_string()),
    };
    let (root, count) = (root.display(), files.searched);
    match files.gaps() {
        Some(gaps) => check(
            problem("Make them readable, check them out, or ignore them in .gitignore"),
            format!("{root} (files: {count}; not read: {gaps})"),
        ),
        None => check(Health::Ok, format!("{root} (files: {count})")),
    }
}

fn store(services: &Services) -> SetupCheck {
    let Services { settings, store, .. } = services;
    // Looking for a run opens the database, and taking its lease writes to the folder.
    let nobody = RunId::random();
    let opened = store.header(&nobody).and_then(|_| store.try_lease(&nobody));
    let home = settings.home.clone().unwrap_or_default().display().to_string();
    let note = "a network folder, which is slower and only as safe as its file locks";
    let remedy = "Set DESCARTES_HOME to a local folder that you can write to";
    let (health, detail) = match opened {
        Ok(_) if store.is_on_network() => (Health::Ok, format!("{home} ({note})")),
        Ok(_) => (Health::Ok, home),
        Err(cause) => (problem(remedy), cause.to_string()),
    };
    Area::Store.check("DESCARTES_HOME", health, detail)
}
