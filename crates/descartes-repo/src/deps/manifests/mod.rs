//! Reads manifests and lock files. Nothing in them is run.

mod bundler;
mod cargo;
mod composer;
mod go;
mod npm;
mod python;

pub(super) use self::composer::packages as composer_packages;
pub(super) use self::go::GoFile;
pub(crate) use self::python::normal_name;

/// A family of package managers that share names and a way to install.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ecosystem {
    Cargo,
    /// npm, pnpm, yarn and Bun.
    Npm,
    Python,
    Go,
    Composer,
    Bundler,
}

impl Ecosystem {
    /// Whether two spellings name one package: `serde_json` is `serde-json` to Cargo, not to npm.
    pub(crate) fn same_name(self, a: &str, b: &str) -> bool {
        let fold = |byte: u8| match (self, byte) {
            (Self::Cargo | Self::Python, b'_') | (Self::Python, b'.') => b'-',
            _ => byte.to_ascii_lowercase(),
        };
        a.len() == b.len() && a.bytes().map(fold).eq(b.bytes().map(fold))
    }
}

/// What a file says of a package.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// A direct dependency, with its requirement as written. That is empty for a path or any version.
    Declared(String),
    /// An exact version, of a direct dependency or an indirect one. Go's keep their `v`.
    Locked(String),
    /// An exact version from a git repository, whose code may differ from the release's.
    Forked(String),
    /// One of the project's own packages.
    Own,
}

/// The packages that one file names.
type Entries = Vec<(String, Standing)>;

/// A kind of file that names packages.
pub(super) struct Format {
    pub(super) ecosystem: Ecosystem,
    kind: Kind,
    parser: fn(&str) -> Option<Entries>,
}

#[derive(PartialEq, Eq)]
enum Kind {
    Manifest,
    Lock,
}

impl Format {
    /// The format of the file at `path`, going by its name.
    pub(super) fn of(path: &str) -> Option<Self> {
        use Ecosystem::{Bundler, Cargo, Composer, Go, Npm, Python};
        use Kind::{Lock, Manifest};

        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (ecosystem, kind, parser): (_, _, fn(&str) -> _) = match name {
            "Cargo.toml" => (Cargo, Manifest, cargo::manifest),
            "Cargo.lock" => (Cargo, Lock, cargo::lock),
            "package.json" => (Npm, Manifest, npm::manifest),
            "package-lock.json" | "npm-shrinkwrap.json" => (Npm, Lock, npm::npm_lock),
            "pnpm-lock.yaml" => (Npm, Lock, npm::pnpm_lock),
            "yarn.lock" => (Npm, Lock, npm::yarn_lock),
            "bun.lock" => (Npm, Lock, npm::bun_lock),
            // Only Bun can read it.
            "bun.lockb" => (Npm, Lock, |_| None),
            "pyproject.toml" => (Python, Manifest, python::pyproject),
            "Pipfile" => (Python, Manifest, python::pipfile),
            "Pipfile.lock" => (Python, Lock, python::pipfile_lock),
            "uv.lock" | "poetry.lock" | "pdm.lock" | "pylock.toml" => (Python, Lock, python::lock),
            "go.mod" => (Go, Manifest, go::module),
            // It names no package, but changes what its modules get.
            "go.work" => (Go, Lock, |_| Some(Entries::new())),
            "composer.json" => (Composer, Manifest, composer::manifest),
            "composer.lock" => (Composer, Lock, composer::lock),
            "Gemfile.lock" => (Bundler, Lock, bundler::lock),
            _ if (name.ends_with(".txt") || name.ends_with(".in"))
                && (name.contains("requirements") || folder.ends_with("requirements")) =>
            {
                (Python, Manifest, python::requirements)
            }
            _ => return None,
        };
        Some(Self { ecosystem, kind, parser })
    }

    pub(super) fn is_lock(&self) -> bool {
        self.kind == Kind::Lock
    }

    /// The packages in `text`, unless it is malformed.
    pub(super) fn parse(&self, text: &str) -> Option<Entries> {
        (self.parser)(text)
    }
}

/// Whether the file at `path` declares dependencies.
pub(crate) fn is_manifest(path: &str) -> bool {
    Format::of(path).is_some_and(|format| !format.is_lock())
}

/// The names of what an installed package needs in order to run, from its own manifest.
pub(super) fn requirements(of: Ecosystem, manifest: &str) -> Option<Vec<String>> {
    match of {
        Ecosystem::Cargo => {
            let manifest = toml::from_str(manifest).ok()?;
            let names = table_at(&manifest, &["dependencies"]).map(|(key, dependency)| {
                dependency.get("package").and_then(toml::Value::as_str).unwrap_or(key).to_owned()
            });
            Some(names.collect())
        }
        Ecosystem::Npm => {
            let manifest: serde_json::Value = serde_json::from_str(manifest).ok()?;
            Some(manifest["dependencies"].as_object()?.keys().cloned().collect())
        }
        Ecosystem::Python => {
            let lines = manifest.lines().filter_map(|line| line.strip_prefix("Requires-Dist:"));
            let names = lines.filter_map(python::requirement);
            Some(names.map(|(name, _)| python::normal_name(name)).collect())
        }
        Ecosystem::Go => go::module(manifest).map(declared_names),
        Ecosystem::Composer => composer::manifest(manifest).map(declared_names),
        Ecosystem::Bundler => Some(bundler::requirements(manifest)),
    }
}

fn declared_names(entries: Entries) -> Vec<String> {
    let direct = entries.into_iter().filter(|(_, it)| matches!(it, Standing::Declared(_)));
    direct.map(|(name, _)| name).collect()
}

/// The entries of the TOML table at `path`, if one is there.
fn table_at<'a>(
    value: &'a toml::Value,
    path: &[&str],
) -> impl Iterator<Item = (&'a String, &'a toml::Value)> + use<'a> {
    let table = path.iter().try_fold(value, |value, key| value.get(key));
    table.and_then(toml::Value::as_table).into_iter().flatten()
}

/// The items of a TOML array, if it is one.
fn items(value: Option<&toml::Value>) -> impl Iterator<Item = &toml::Value> {
    value.and_then(toml::Value::as_array).into_iter().flatten()
}

/// A dependency written as `"1.2"` or as `{ version = "1.2" }`.
fn declared(value: &toml::Value) -> Standing {
    let requirement = value.as_str().or_else(|| value.get("version")?.as_str());
    Standing::Declared(requirement.unwrap_or_default().to_owned())
}
