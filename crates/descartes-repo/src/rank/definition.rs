//! Tells a definition from a mention, by the shape that most languages give one.

/// The name that `line` defines, if it looks like a definition.
pub(super) fn defined_name(line: &str) -> Option<&str> {
    let mut rest = line.trim_start();
    let is_top_level = rest.len() == line.len();
    let (mut has_keyword, mut has_modifier) = (false, false);
    loop {
        let (word, after) = first_word(rest.strip_prefix('#').unwrap_or(rest))?;
        let is_followed = after.starts_with([' ', '\t', '*', '!']) || word == "pub";
        if is_followed && (is_keyword(word) || (is_top_level && matches!(word, "let" | "var"))) {
            has_keyword = true;
        } else if is_followed && is_modifier(word) {
            has_modifier = true;
        } else if has_keyword {
            return Some(word);
        } else {
            let is_constant = !word.contains(char::is_lowercase);
            let value = after.trim_start();
            let is_assigned = value.starts_with(['=', ':'])
                && !value.starts_with("==")
                && !value.starts_with("::");
            if is_assigned && (is_top_level || is_constant || has_modifier) {
                return Some(word);
            }
            return declared_name(rest, has_modifier, is_top_level).filter(|_| !is_statement(word));
        }
        rest = after.trim_start_matches([' ', '\t', '*', '!']);
        // `pub(crate) fn name`, and Go's `func (receiver) Name`.
        if matches!(word, "pub" | "func") && rest.starts_with('(') {
            rest = rest.split_once(')')?.1.trim_start();
        }
    }
}

/// The name in `int name(…) {`, `name(…) {` or `static int NAME = …`, which have no keyword.
fn declared_name(rest: &str, has_modifier: bool, is_top_level: bool) -> Option<&str> {
    let end = rest.trim_end();
    let opens_body = end.ends_with('{') && !end.ends_with("({") && !end.ends_with(", {");
    if !(has_modifier || opens_body || (is_top_level && end.ends_with(')'))) {
        return None;
    }
    let (head, tail) = rest.split_at(rest.find(['(', '='])?);
    let is_typed = head.trim_end().contains(' ');
    let is_method = opens_body && !tail.contains("=>") && !tail.contains("function");
    let is_declaration = has_modifier || (tail.starts_with('(') && (is_typed || is_method));
    let is_expression = head.contains(['.', '"', '\'', '#', '/']) || head.contains(": ");
    let name = head.trim_end().rsplit(|c| !is_word_char(c)).next()?;
    (is_declaration && !is_expression && !name.is_empty()).then_some(name)
}

fn first_word(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|c| !is_word_char(c)).unwrap_or(text.len());
    (end > 0).then(|| text.split_at(end))
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(word,
        "class" | "const" | "def" | "define" | "defmodule" | "defp" | "enum" | "fn" | "fun" | "func"
        | "function" | "interface" | "macro_rules" | "message" | "module" | "namespace" | "object"
        | "protocol" | "record" | "struct" | "trait" | "type" | "union"
    )
}

#[rustfmt::skip]
fn is_modifier(word: &str) -> bool {
    matches!(word,
        "abstract" | "async" | "data" | "declare" | "default" | "export" | "extern" | "final" | "inline"
        | "internal" | "local" | "open" | "override" | "private" | "protected" | "pub" | "public"
        | "readonly" | "sealed" | "static" | "suspend" | "unsafe"
    )
}

#[rustfmt::skip]
fn is_statement(word: &str) -> bool {
    matches!(word,
        "assert" | "await" | "case" | "catch" | "defer" | "else" | "for" | "foreach" | "from" | "go"
        | "if" | "impl" | "import" | "let" | "match" | "new" | "return" | "switch" | "throw" | "while"
    )
}
