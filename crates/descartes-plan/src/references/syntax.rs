//! How names and the names of files are spelled.

pub(super) use descartes_syntax::guess::{
    LONGEST_LINE, declared_name, is_comment, is_identifier, is_word_char, opens_declaration,
};

/// The lower-case words of a name in any style: `parseHTTPHeader`, `parse-http-header`.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()) {
        let bytes = part.as_bytes();
        let mut start = 0;
        for at in 1..bytes.len() {
            let ends_capitals = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            if bytes[at].is_ascii_uppercase()
                && (!bytes[at - 1].is_ascii_uppercase() || ends_capitals)
            {
                words.push(part[start..at].to_lowercase());
                start = at;
            }
        }
        words.push(part[start..].to_lowercase());
    }
    words
}

/// Whether files with this extension, given without its dot, hold source code.
#[rustfmt::skip]
pub fn is_source_extension(extension: &str) -> bool {
    matches!(extension,
        "rs" | "py" | "pyi" | "go" | "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "java" | "kt" | "kts" | "scala"
        | "rb" | "rake" | "php" | "c" | "h" | "cc" | "cpp" | "cxx" | "hpp" | "cs" | "fs" | "swift" | "mm" | "dart" | "ex"
        | "exs" | "erl" | "hs" | "ml" | "clj" | "lua" | "pl" | "jl" | "zig" | "nim" | "sh" | "bash" | "ps1" | "vue"
        | "svelte" | "astro" | "sql" | "proto" | "tf" | "groovy" | "sol"
    )
}

#[rustfmt::skip]
pub(super) fn is_data_extension(extension: &str) -> bool {
    matches!(extension,
        "md" | "mdx" | "rst" | "adoc" | "txt" | "json" | "jsonc" | "jsonl" | "yaml" | "yml" | "toml" | "ini" | "cfg" | "conf"
        | "xml" | "html" | "css" | "scss" | "erb" | "csv" | "lock" | "mod" | "sum" | "gradle" | "properties" | "hcl" | "nix"
        | "mk" | "cmake" | "graphql" | "prisma" | "svg" | "png" | "jpg" | "pdf" | "ipynb" | "example" | "tmpl" | "j2"
        | "csproj" | "gemspec" | "bat" | "cmd" | "sqlite" | "zip" | "gz"
    )
}
