//! The files and folders that hold secrets, told by their names in lower case.

/// What parts the words of a file's name.
const SEPARATORS: [char; 3] = ['.', '-', '_'];

/// Whether the file at `path` is a secret one, or lies in a secret folder.
pub(crate) fn is_secret(path: &str) -> bool {
    let lower = path.to_ascii_lowercase();
    let (folders, name) = lower.rsplit_once('/').unwrap_or(("", &lower));
    is_secret_file(folders, name) || folders.split('/').any(is_secret_folder)
}

pub(super) fn is_secret_folder(name: &str) -> bool {
    matches!(name, ".ssh" | ".gnupg" | ".aws" | ".kube" | ".secrets")
}

/// A backup of a secret file, or its variant for one stage, is as secret: `prod.env.bak`, `app.env.local`.
pub(super) fn is_secret_file(folders: &str, name: &str) -> bool {
    let is_template =
        |word| matches!(word, "example" | "sample" | "template" | "tmpl" | "dist" | "schema");
    let folder = folders.rsplit('/').next().unwrap_or(folders);
    let mut names = std::iter::successors(Some(name.trim_end_matches('~')), |name| {
        let (original, suffix) = name.rsplit_once(SEPARATORS)?;
        (is_backup(suffix) || is_stage(suffix)).then_some(original)
    });
    let is_secret = |name| {
        is_key_store(name)
            || is_login(folder, name)
            || is_secret_data(name)
            || is_one_secret(folder, name)
            || is_kept_with_secrets(folders, name)
    };
    names.any(is_secret) && !name.split(SEPARATORS).any(is_template)
}

fn is_backup(word: &str) -> bool {
    matches!(word, "bak" | "backup" | "bkp" | "old" | "orig" | "save" | "copy" | "tmp" | "swp")
        || word.bytes().all(|byte| byte.is_ascii_digit())
}

#[rustfmt::skip]
fn is_stage(word: &str) -> bool {
    matches!(word,
        "prod" | "production" | "live" | "stage" | "staging" | "qa" | "test" | "dev" | "development"
        | "local"
    )
}

#[rustfmt::skip]
fn is_key_store(name: &str) -> bool {
    let is_environment = name.strip_prefix(".env").is_some_and(|rest| rest.starts_with(SEPARATORS));
    is_environment || name.ends_with(".tfvars.json") || name.rsplit_once('.').is_some_and(|(_, extension)| matches!(extension,
        "env" | "envrc" | "pem" | "key" | "p8" | "p12" | "pfx" | "ppk" | "jks" | "keystore" | "kdbx"
        | "tfstate" | "tfvars" | "secret" | "secrets" | "kubeconfig" | "keytab"
    ))
}

/// Where a tool keeps what it signs in with.
#[rustfmt::skip]
fn is_login(folder: &str, name: &str) -> bool {
    matches!(name,
        "id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519" | ".netrc" | "_netrc" | ".npmrc" | ".pypirc"
        | ".pgpass" | ".htpasswd" | ".git-credentials" | ".dockercfg" | ".dockerconfigjson"
        | ".dev.vars" | "kubeconfig" | ".vault-token" | ".s3cfg" | ".my.cnf"
        | "application_default_credentials.json" | ".boto" | "rclone.conf" | "service-account.json"
        | "service_account.json" | "service-account-key.json" | "serviceaccountkey.json"
    ) || matches!((folder, name),
        (".docker", "config.json") | (".composer" | "containers", "auth.json") | ("gh", "hosts.yml")
    )
}

/// `secrets.yaml`, `app.secrets.eu.json` or `prod-credentials.ini`, but neither source code nor a
/// file that is only about secrets, such as `scan-secrets.yml`.
fn is_secret_data(name: &str) -> bool {
    let (stem, extension) = split_extension(name);
    let says_secret = |part: &str| {
        let mut words = part.split(SEPARATORS).filter(|word| !is_stage(word) && !is_backup(word));
        matches!((words.next(), words.next()), (Some("secrets" | "credentials"), None))
    };
    is_data(extension) && (stem.split('.').any(says_secret) || stem.starts_with("client_secret"))
}

/// `secret.yaml`, `db-secret.yml`, `db_password` or `api_key.txt`.
fn is_one_secret(folder: &str, name: &str) -> bool {
    let (stem, extension) = split_extension(name);
    let words = stem.split(SEPARATORS).filter(|word| !is_stage(word) && !is_backup(word));
    // A chart's template, a script and a workflow only handle secrets.
    let is_code = matches!(folder, "templates" | "bin" | "scripts" | "workflows");
    !is_code
        && match (&words.collect::<Vec<_>>()[..], extension) {
            (["secret"], extension) => is_data(extension),
            ([.., "external" | "sealed", "secret"], _) => false,
            ([.., "secret"], "yaml" | "yml") => true,
            ([.., "password" | "secret" | "token" | "apikey"], "" | "txt") => true,
            ([.., "api" | "secret" | "private" | "access", "key"], "" | "txt") => true,
            _ => false,
        }
}

/// Data in `secrets/` or `secrets/prod/`. A package may have that name too, and its files are read.
#[rustfmt::skip]
fn is_kept_with_secrets(folders: &str, name: &str) -> bool {
    let folder = folders.rsplit('/').find(|folder| !is_stage(folder));
    let (stem, extension) = split_extension(name);
    let is_of_package = matches!(stem.split('.').next(), Some(
        "readme" | "license" | "makefile" | "dockerfile" | "build" | "owners" | "gitignore"
        | "gitkeep" | "package" | "package-lock" | "tsconfig" | "cargo" | "pyproject" | "composer"
        | "requirements" | "cmakelists" | "kustomization"
    ));
    matches!(folder, Some("secrets" | "secret" | "credentials" | ".credentials"))
        && is_data(extension)
        && !is_of_package
}

fn split_extension(name: &str) -> (&str, &str) {
    let name = name.trim_start_matches('.');
    name.rsplit_once('.').unwrap_or((name, ""))
}

#[rustfmt::skip]
fn is_data(extension: &str) -> bool {
    matches!(extension,
        "" | "json" | "yaml" | "yml" | "toml" | "ini" | "txt" | "properties" | "conf" | "cfg" | "csv"
    )
}
