//! Everything that the environment configures.

mod choice;
mod env_file;
pub(crate) mod folders;
mod host;
mod vars;

use std::path::{Path, PathBuf};
use std::time::Duration;

use descartes_core::limits;
use descartes_repo::UserPaths;
use etcetera::BaseStrategy;
use secrecy::SecretString;

use self::host::Host;
use self::vars::Vars;
use crate::{Engine, Error, store};

/// With all that a model may then ask for, this fits a context of 16,384 tokens.
const OLLAMA_CODE_BYTES: usize = 8000;

/// The address and key of one service.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Provider {
    /// The part of the address before the endpoint; `None` for the service's own.
    pub base_url: Option<String>,
    /// The key. It is never printed.
    pub key: Option<SecretString>,
}

/// How much the plan gate checks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gate {
    /// The plan's references, with no model.
    #[default]
    Check,
    /// The whole loop.
    Full,
    /// Nothing.
    Off,
}

/// The settings, resolved once. An empty value or a literal `${NAME}` means unset, and a bad value
/// takes the default and leaves a line in [`warnings`](Self::warnings).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// `DESCARTES_ENGINE`; `None` chooses by what is configured.
    pub engine: Option<Engine>,
    /// `DESCARTES_MAX_DEPTH`: the depth of the deepest follow-up.
    pub max_depth: u32,
    /// `DESCARTES_DOUBT_BUDGET`: how many doubts a run examines.
    pub doubt_budget: u32,
    /// `DESCARTES_STRICT`: whether every run is [strict](crate::DoubtRequest::strict).
    pub strict: bool,
    /// `DESCARTES_BASE_URL` and `DESCARTES_API_KEY`.
    pub openai: Provider,
    /// `DESCARTES_MODEL`: the model of `openai-compatible`, `anthropic` and `claude-cli`.
    pub model: Option<String>,
    /// `FIREWORKS_BASE_URL` and `FIREWORKS_API_KEY`.
    pub fireworks: Provider,
    /// `DESCARTES_PANEL_SIZE`.
    pub panel_size: usize,
    /// `DESCARTES_PANEL_MODELS`, separated by commas; empty for the default families.
    pub panel_models: Vec<String>,
    /// `OPENROUTER_BASE_URL` and `OPENROUTER_API_KEY`.
    pub openrouter: Provider,
    /// `OPENROUTER_MODEL`.
    pub openrouter_model: Option<String>,
    /// `ANTHROPIC_BASE_URL` and `ANTHROPIC_API_KEY`.
    pub anthropic: Provider,
    /// `DESCARTES_CLAUDE_PROGRAM`: what `claude-cli` starts, as a path or a name on `PATH`.
    pub claude_program: PathBuf,
    /// `EXA_BASE_URL` and `EXA_API_KEY`.
    pub exa: Provider,
    /// `DESCARTES_EXA_FLOOR`: the least confidence that makes web evidence usable.
    pub exa_floor: f64,
    /// `DESCARTES_EXA_CACHE_TTL`.
    pub exa_cache_ttl: Duration,
    /// `DESCARTES_EXA_TIMEOUT`.
    pub exa_timeout: Duration,
    /// `DESCARTES_TIMEOUT`: how long one request to a model may take.
    pub timeout: Duration,
    /// `DESCARTES_MAX_TOKENS`: the longest reply of a model.
    pub max_tokens: u32,
    /// `DESCARTES_CODE_BYTES`: how much code a model is shown with the plan; `None` goes by the engine.
    pub code_bytes: Option<usize>,
    /// `DESCARTES_CONCURRENCY`: how many requests are in flight at once.
    pub concurrency: usize,
    /// `DESCARTES_WAIT`: how long an MCP call waits before it returns `working`.
    pub wait: Duration,
    /// `DESCARTES_ROOT`, as a canonical path; `None` reads no files.
    pub root: Option<PathBuf>,
    /// `DESCARTES_HOME`, which holds the store; `None` if the platform names no data folder.
    pub home: Option<PathBuf>,
    /// `DESCARTES_GATE`.
    pub gate: Gate,
    /// `DESCARTES_VERBOSE`: whether a front end streams progress to standard error.
    pub verbose: bool,
    /// The values that were not used, and why. Each run's report repeats these.
    pub warnings: Vec<String>,
    /// Whether `root` is `None` because the user said so.
    pub(crate) declines_root: bool,
    pub(crate) user_home: Option<PathBuf>,
    pub(crate) host: Host,
    /// Where installed packages are; `None` asks the environment when a repository is opened.
    pub(crate) user_paths: Option<UserPaths>,
}

impl Settings {
    /// Reads the environment, and for what it leaves unset, `env_file` or else `descartes/.env` in
    /// the user's config folder. A `.env` in the working folder is never read unasked.
    ///
    /// # Errors
    /// [`Error::Invalid`] if `env_file` cannot be read.
    pub fn from_env(env_file: Option<&Path>) -> Result<Self, Error> {
        let mut vars = Vars::new(std::env::vars_os().map(|(name, value)| {
            (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned())
        }));
        let platform = etcetera::choose_base_strategy().ok();
        if let Some(file) = env_file {
            vars.fill_from(file).map_err(|cause| {
                let problem = format!("cannot read {} ({cause}): check the path", file.display());
                Error::invalid("--env-file", problem)
            })?;
        } else if let Some(platform) = &platform {
            vars.fill_from_optional(&platform.config_dir().join("descartes").join(".env"));
        }
        let mut settings = Self::resolve(vars);
        settings.home = settings.home.or_else(|| platform.as_ref().map(store::default_home));
        Ok(settings)
    }

    /// Reads only these variables. There is no store unless they include `DESCARTES_HOME`, and
    /// Cargo's and Go's packages are found only through `CARGO_HOME` and `GOMODCACHE`.
    pub fn from_vars(
        vars: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        let vars = Vars::new(vars.into_iter().map(|(name, value)| (name.into(), value.into())));
        let mut user_paths = UserPaths::default();
        user_paths.cargo_home = vars.path("CARGO_HOME");
        user_paths.go_modules = vars.path("GOMODCACHE");
        user_paths.go_root = vars.path("GOROOT");
        user_paths.rustup_home = vars.path("RUSTUP_HOME");
        Self { user_paths: Some(user_paths), ..Self::resolve(vars) }
    }

    fn resolve(mut vars: Vars) -> Self {
        let user_home = vars.user_home().map(Path::to_path_buf).or_else(std::env::home_dir);
        let program = vars.text("DESCARTES_CLAUDE_PROGRAM").unwrap_or_else(|| "claude".into());
        let declines_root =
            vars.text("DESCARTES_ROOT").is_some_and(|value| value.eq_ignore_ascii_case("none"));
        Self {
            engine: vars.parse("DESCARTES_ENGINE", &Engine::choices(), Engine::named),
            max_depth: vars.number("DESCARTES_MAX_DEPTH", 0..=16).unwrap_or(limits::DEPTH),
            doubt_budget: vars
                .number("DESCARTES_DOUBT_BUDGET", 1..=10_000)
                .unwrap_or(limits::BUDGET),
            strict: vars.parse("DESCARTES_STRICT", "1 or 0", switch).unwrap_or_default(),
            openai: vars.provider("DESCARTES"),
            model: vars.text("DESCARTES_MODEL"),
            fireworks: vars.provider("FIREWORKS"),
            panel_size: vars.number("DESCARTES_PANEL_SIZE", 1..=16).unwrap_or(3),
            panel_models: vars.list("DESCARTES_PANEL_MODELS"),
            openrouter: vars.provider("OPENROUTER"),
            openrouter_model: vars.text("OPENROUTER_MODEL"),
            anthropic: vars.provider("ANTHROPIC"),
            claude_program: folders::expand_home(Path::new(&program), user_home.as_deref()),
            exa: vars.provider("EXA"),
            exa_floor: vars.number("DESCARTES_EXA_FLOOR", 0.0..=1.0).unwrap_or(0.45),
            exa_cache_ttl: vars.seconds("DESCARTES_EXA_CACHE_TTL", 0.0, 3600),
            exa_timeout: vars.seconds("DESCARTES_EXA_TIMEOUT", 0.001, 30),
            timeout: vars.seconds("DESCARTES_TIMEOUT", 0.001, 120),
            max_tokens: vars.number("DESCARTES_MAX_TOKENS", 1..=1_000_000).unwrap_or(8000),
            code_bytes: vars.number("DESCARTES_CODE_BYTES", 1000..=1_000_000),
            concurrency: vars.number("DESCARTES_CONCURRENCY", 1..=1024).unwrap_or(8),
            wait: vars.seconds("DESCARTES_WAIT", 0.0, 50),
            root: if declines_root { None } else { root(&mut vars, user_home.as_deref()) },
            declines_root,
            home: vars.path("DESCARTES_HOME"),
            gate: vars.parse("DESCARTES_GATE", "check, full or off", gate).unwrap_or_default(),
            verbose: vars.parse("DESCARTES_VERBOSE", "1 or 0", switch).unwrap_or_default(),
            host: Host::read(&mut vars, user_home.as_deref()),
            user_paths: None,
            user_home,
            warnings: vars.into_warnings(),
        }
    }

    /// Other servers refuse a prompt that is too long, and are asked again with less. Ollama, which
    /// is known by its port, may cut it in silence.
    pub(crate) fn code_bytes_for(&self, engine: Engine) -> usize {
        let is_ollama = engine == Engine::OpenAiCompatible
            && self.openai.base_url.as_ref().is_some_and(|url| url.contains(":11434"));
        self.code_bytes.unwrap_or(if is_ollama { OLLAMA_CODE_BYTES } else { limits::CODE_BYTES })
    }

    /// Every service, by the variable that holds its key.
    pub(crate) fn providers(&self) -> [(&'static str, &Provider); 5] {
        [
            ("FIREWORKS_API_KEY", &self.fireworks),
            ("OPENROUTER_API_KEY", &self.openrouter),
            ("DESCARTES_API_KEY", &self.openai),
            ("ANTHROPIC_API_KEY", &self.anthropic),
            ("EXA_API_KEY", &self.exa),
        ]
    }
}

fn root(vars: &mut Vars, user_home: Option<&Path>) -> Option<PathBuf> {
    const NAME: &str = "DESCARTES_ROOT";
    match vars.path(NAME).map(|folder| folders::usable_root(&folder, user_home)) {
        Some(Ok(root)) => return Some(root),
        Some(Err(problem)) => vars.warn(format!("{NAME} was not used: {problem}")),
        None => {}
    }
    folders::launch_root(user_home)
}

fn gate(value: &str) -> Option<Gate> {
    match value.to_ascii_lowercase().as_str() {
        "check" => Some(Gate::Check),
        "full" => Some(Gate::Full),
        "off" => Some(Gate::Off),
        _ => None,
    }
}

fn switch(value: &str) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    }
}
