//! The `Lib` of the interpreter that would run the project.

use std::fs;
use std::path::{Path, PathBuf};

use super::NoLibrary;
use crate::UserPaths;
use crate::disk::{self, children, read_manifest};

const PIN_FILE: &str = ".python-version";

/// A library's folder, and its version as far as that is known.
type Library = (PathBuf, String);

/// That of the virtual `environment`, or else what the nearest of `folders` pins, or else PATH's.
pub(crate) fn library(
    environment: Option<&Path>,
    folders: &[&Path],
    user: &UserPaths,
) -> Result<Library, NoLibrary> {
    let no_python = || NoLibrary::absent("Python", "make a virtual environment in the project");
    if user.programs.is_empty() && user.pythons.is_empty() {
        return Err(no_python());
    }
    let pin = folders.iter().find_map(|folder| first_choice(&folder.join(PIN_FILE)));
    let pin = pin.filter(|pin| pin != "system");
    let pinned = pin.as_deref().and_then(number_in);
    let differs = |found: &str| pinned.is_some_and(|pinned| !agree(pinned, found));
    let (found, remedy) = match (environment, &pin) {
        (Some(environment), _) => {
            let remedy = "make the virtual environment again".to_owned();
            let found = behind(environment);
            (found.ok_or_else(|| NoLibrary::absent("the environment's Python", &remedy))?, remedy)
        }
        (None, Some(pin)) => {
            let remedy = "install that with `uv python install` or `pyenv install`".to_owned();
            let found =
                managed(user, pin).or_else(|| pinned.and_then(|it| on_path(user, Some(it))));
            let wanted = pinned.map_or("the pinned Python".into(), |it| format!("Python {it}"));
            (found.ok_or_else(|| NoLibrary::absent(&wanted, &remedy))?, remedy)
        }
        (None, None) => return on_path(user, None).ok_or_else(no_python),
    };
    if differs(&found.1) {
        let pinned = format!("Python {}", pinned.unwrap_or_default());
        return Err(NoLibrary::Pinned { file: PIN_FILE.into(), pinned, found: found.1, remedy });
    }
    Ok(found)
}

fn first_choice(file: &Path) -> Option<String> {
    let text = read_manifest(file)?;
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.find_map(|line| line.split_whitespace().next()).map(str::to_owned)
}

/// The `3.12.4` of `cpython-3.12.4-linux` and of `3.12.4.final.0`.
fn number_in(name: &str) -> Option<&str> {
    let runs = name.split(|c: char| !c.is_ascii_digit() && c != '.');
    runs.map(|run| run.trim_matches('.')).find(|run| run.starts_with("3.") || run.starts_with("2."))
}

fn numbers(version: &str) -> impl Iterator<Item = u32> {
    number_in(version).unwrap_or_default().split('.').map_while(|number| number.parse().ok())
}

/// Whether two versions are the same as far as both go.
fn agree(a: &str, b: &str) -> bool {
    numbers(a).zip(numbers(b)).all(|(a, b)| a == b)
}

/// The `3.12` of `3.12.4`.
fn series(version: &str) -> Option<String> {
    let mut numbers = numbers(version);
    Some(format!("{}.{}", numbers.next()?, numbers.next()?))
}

/// What pyenv or uv installed under the name `pin`, or else the latest that agrees with it.
fn managed(user: &UserPaths, pin: &str) -> Option<Library> {
    let prefixes: Vec<_> = user.pythons.iter().flat_map(|folder| children(folder)).collect();
    let read = |prefix: &PathBuf| behind(prefix).or_else(|| under(prefix, None));
    if let Some(named) = prefixes.iter().find(|prefix| prefix.file_name() == Some(pin.as_ref())) {
        return read(named);
    }
    let fitting = prefixes.iter().filter(|prefix| {
        disk::name(prefix)
            .and_then(number_in)
            .zip(number_in(pin))
            .is_some_and(|(own, pinned)| agree(own, pinned))
    });
    fitting.filter_map(read).max_by_key(|(_, version)| Vec::from_iter(numbers(version)))
}

/// The first Python on PATH, or the first that is named for the series of `version`.
fn on_path(user: &UserPaths, version: Option<&str>) -> Option<Library> {
    if let Some(series) = version.and_then(series) {
        let mut programs = user.programs.iter().map(|it| it.join(format!("python{series}")));
        if let Some(found) = programs.find_map(|program| of_program(&program, Some(&series))) {
            return Some(found);
        }
    }
    for folder in &user.programs {
        let Some(program) = programs_in(folder).find(|program| program.is_file()) else { continue };
        if !folder.ends_with("shims") {
            return behind(folder.parent()?).or_else(|| of_program(&program, None));
        }
        // A shim is a script. What pyenv's would run is in a file; of the others nothing is known.
        let choice = first_choice(&folder.with_file_name("version"));
        match choice.filter(|choice| choice != "system") {
            Some(choice) => return managed(user, &choice),
            None if folder.with_file_name("versions").is_dir() => {}
            None => return None,
        }
    }
    None
}

fn programs_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    ["python3", "python", "python.exe"].into_iter().map(|name| folder.join(name))
}

/// The library of the interpreter from which a virtual environment was made.
fn behind(environment: &Path) -> Option<Library> {
    let settings = read_manifest(&environment.join("pyvenv.cfg"))?;
    let setting = |key: &str| {
        let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
        pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
    };
    let home = Path::new(setting("home")?);
    let noted = number_in(setting("version").or_else(|| setting("version_info"))?)?;
    let series = series(noted)?;
    let mut programs = [home.join(format!("python{series}"))].into_iter().chain(programs_in(home));
    let (library, version) = programs.find_map(|program| of_program(&program, Some(&series)))?;
    // The note is as old as the environment, so it only stands in for what the disk does not say.
    let version = if version == series { noted.to_owned() } else { version };
    agree(&version, &series).then_some((library, version))
}

fn of_program(program: &Path, wanted: Option<&str>) -> Option<Library> {
    let program = fs::canonicalize(program).ok()?;
    let named = series(&program.file_name()?.to_string_lossy());
    // Windows has the program in the prefix itself, and others in its `bin`.
    let mut prefixes = program.ancestors().skip(1).take(2);
    prefixes.find_map(|prefix| under(prefix, wanted.or(named.as_deref())))
}

/// The library that is installed under `prefix`: of the series `wanted`, or the only one.
fn under(prefix: &Path, wanted: Option<&str>) -> Option<Library> {
    let is_wanted = |folder: &PathBuf| {
        let name = disk::name(folder).unwrap_or_default();
        name.starts_with("python") && wanted.is_none_or(|it| series(name).as_deref() == Some(it))
    };
    let folders = ["lib", "lib64"].into_iter().flat_map(|lib| children(&prefix.join(lib)));
    let folders = folders.filter(is_wanted).chain([prefix.join("Lib")]);
    // Python too knows its library by this file.
    let folders = folders.filter(|folder| folder.join("os.py").is_file());
    let mut folders: Vec<_> = folders.filter_map(|folder| fs::canonicalize(folder).ok()).collect();
    folders.dedup();
    let library = folders.first().filter(|_| wanted.is_some() || folders.len() == 1)?;
    let name = disk::name(library).unwrap_or_default();
    let headers = [format!("include/{name}"), "include".to_owned()];
    let exact = headers.iter().find_map(|folder| {
        let header = read_manifest(&prefix.join(folder).join("patchlevel.h"))?;
        let line = header.lines().find_map(|line| line.strip_prefix("#define PY_VERSION "))?;
        Some(line.trim().trim_matches(['"', '+']).to_owned())
    });
    let version = exact.or_else(|| series(name)).or(wanted.map(str::to_owned))?;
    Some((library.clone(), version))
}

/// Whether a module may take names from one that is written in C, and so has no source here.
#[rustfmt::skip]
pub(crate) fn uses_compiled_code(text: &str) -> bool {
    // These add no name to a module: they speed up its Python, or are only called by it.
    let is_harmless = |module: &str| matches!(module,
        "__future__" | "_asyncio" | "_bisect" | "_heapq" | "_json" | "_overlapped" | "_pickle"
        | "_posixsubprocess" | "_statistics" | "_winapi"
    );
    // That function has no members to hide.
    text.lines().filter(|line| *line != "from _thread import get_ident").any(|line| {
        let mut words = line.split_whitespace();
        let (Some("import" | "from"), Some(module)) = (words.next(), words.next()) else {
            return false;
        };
        let takes_all = words.nth(1) == Some("*") && !module.starts_with('.');
        (module.starts_with('_') || takes_all) && !is_harmless(module)
    })
}
