//! A generated repository, and plans for it.

use std::fs;

use anyhow::Result;

use crate::process::Project;

pub(super) const FILES: usize = 1000;
pub(super) const STEPS: usize = 20;
pub(super) const FALSE_PATH: &str = "src/area_7/modul_7.rs";

const FOLDERS: usize = 40;
const FUNCTIONS: usize = 50;

fn path(file: usize) -> String {
    format!("src/area_{}/module_{file}.rs", file % FOLDERS)
}

fn function(file: usize, number: usize) -> String {
    format!("handle_{file}_request_{number}")
}

/// Writes the repository and returns its size in bytes.
pub(super) fn write(project: &Project) -> Result<usize> {
    fs::create_dir(project.path(".git"))?;
    let mut bytes = 0;
    for file in 0..FILES {
        let source: String = (0..FUNCTIONS).map(|number| definition(file, number)).collect();
        bytes += source.len();
        project.write(path(file), source)?;
    }
    Ok(bytes)
}

fn definition(file: usize, number: usize) -> String {
    let (name, callee) = (function(file, number), function((file + 1) % FILES, number));
    format!(
        "/// Checks the request and passes it on.\n\
         pub fn {name}(request: &Request) -> Result<Response> {{\n    \
         request.validate()?;\n    {callee}(request)\n}}\n\n"
    )
}

/// A plan that differs with `variant`. A false one also relies on a path and a function that are
/// not there, which costs the gate a search of every file.
pub(super) fn plan(variant: usize, is_false: bool) -> String {
    let step = |path: &str, name: &str| format!("- Modify `{path}`: log each call of `{name}`.\n");
    let mut plan = String::from("# Log requests\n\n");
    for number in 0..STEPS {
        let file = (variant + number * FILES / STEPS) % FILES;
        plan += &if is_false && number == 0 {
            step(FALSE_PATH, "handle_7_reqest_7")
        } else {
            step(&path(file), &function(file, number))
        };
    }
    plan
}
