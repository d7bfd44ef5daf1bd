//! Reads one line by the shape that most languages give it, where no grammar can read the text.

use std::ops::Range;

/// A longer line is generated, and declares nothing that a plan would name.
pub const LONGEST_LINE: usize = 300;

/// Words after which a declaration gives its name.
#[rustfmt::skip]
const DECLARING: [&str; 22] = [
    "fn", "def", "defp", "func", "fun", "function", "sub", "class", "struct", "enum", "trait", "interface", "type",
    "record", "module", "mod", "object", "protocol", "const", "static", "#define", "macro_rules!",
];

#[rustfmt::skip]
fn is_modifier(word: &str) -> bool {
    word.starts_with("pub(") || matches!(word,
        "pub" | "export" | "default" | "async" | "public" | "private" | "protected" | "internal" | "abstract" | "final"
        | "override" | "unsafe" | "extern" | "inline" | "declare" | "readonly" | "sealed" | "data" | "open" | "suspend"
        | "let" | "var" | "val" | "mut" | "local" | "typedef"
    )
}

#[rustfmt::skip]
fn is_statement(word: &str) -> bool {
    matches!(word,
        "if" | "else" | "elif" | "for" | "foreach" | "while" | "switch" | "match" | "catch" | "return" | "await" | "new"
        | "throw" | "raise" | "yield" | "assert" | "with" | "case" | "defer" | "go" | "impl" | "import" | "from" | "use"
        | "not" | "and" | "or" | "try" | "print" | "puts" | "echo"
    )
}

/// Whether `word` is a keyword or a modifier that a declaration can start with.
pub fn opens_declaration(word: &str) -> bool {
    DECLARING.contains(&word) || is_modifier(word)
}

/// Each name that a line of `text` seems to declare, with that line.
pub fn declarations(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    let lines = ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end]);
    lines
        .filter(|line| line.len() <= LONGEST_LINE)
        .filter_map(|line| Some((declared_name(line)?, line)))
}

/// The name that a line of code declares, if it looks like a declaration in any common language.
pub fn declared_name(line: &str) -> Option<&str> {
    let mut rest = line.trim_ascii();
    if !rest.starts_with(starts_identifier) && !rest.starts_with("#define") {
        return None;
    }
    let (mut has_keyword, mut has_modifier) = (false, false);
    while let Some(len) = rest.bytes().position(|byte| byte == b' ') {
        let (word, after) = rest.split_at(len);
        if !opens_declaration(word) {
            // Most lines that open a body are statements.
            if !has_keyword && is_statement(word) {
                return None;
            }
            break;
        }
        // In Java and C, a type stands between `static` or `const` and the name.
        let is_keyword = !is_modifier(word) && !matches!(word, "static" | "const");
        (has_keyword, has_modifier) = (has_keyword || is_keyword, true);
        rest = after.trim_ascii_start();
        if word == "func" && rest.starts_with('(') {
            rest = rest.split_once(')')?.1.trim_start();
        }
    }
    if has_keyword {
        let rest = rest.trim_start_matches('*');
        let rest = rest.strip_prefix("self.").unwrap_or(rest);
        let name = &rest[..rest.find(|c| !is_word_char(c)).unwrap_or(rest.len())];
        return name.starts_with(starts_identifier).then_some(name);
    }
    let (head, tail) =
        rest.split_at(rest.bytes().position(|byte| matches!(byte, b'(' | b'=' | b':' | b';'))?);
    if has_modifier && !tail.starts_with("::") && is_identifier(head.trim_ascii_end()) {
        return Some(head.trim_ascii_end()).filter(|name| !is_statement(name));
    }
    // C++ defines a method as `Type Class::name(`.
    if let Some(method) =
        tail.strip_prefix("::").filter(|_| head.contains(' ') && rest.ends_with('{'))
    {
        let is_definition = !head.split(' ').any(is_statement);
        let (name, _) = method.split_once('(')?;
        return (is_definition && is_identifier(name)).then_some(name);
    }
    let head = head.trim_end();
    let name = head.rsplit([' ', '*', '&']).next()?.split('<').next()?;
    let is_mark = |c| matches!(c, ' ' | '*' | '&' | '<' | '>' | '[' | ']' | ',' | '?');
    let is_plain = head.chars().all(|c| is_word_char(c) || is_mark(c));
    let is_declaration = if tail.starts_with('(') {
        let opens_body = tail.ends_with('{') && !tail.ends_with("({") && !tail.ends_with(", {");
        let takes_closure = || tail.contains("=>") || tail.contains("func") || tail.contains('|');
        has_modifier
            || (opens_body && !takes_closure())
            || (head.contains(' ') && tail.ends_with([')', ';']))
    } else {
        has_modifier
            || (tail.starts_with(['=', ':'])
                && !tail.starts_with("::")
                && !tail.starts_with("==")
                && (!name.contains(char::is_lowercase)
                    || (line.starts_with(name) && tail.starts_with("= "))))
    };
    (is_declaration && is_plain && is_identifier(name) && !head.split(' ').any(is_statement))
        .then_some(name)
}

/// How many lines the definition that opens `text` has, by their indentation. None, if there is none.
pub fn definition_lines(text: &str) -> Option<usize> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let first = text.lines().next().filter(|line| declared_name(line).is_some())?;
    let mut length = 1;
    for (number, line) in
        (1..).zip(text.lines()).skip(1).filter(|(_, line)| !line.trim().is_empty())
    {
        let code = line.trim();
        let goes_on =
            indent(line) > indent(first) || code.starts_with([')', '{']) || code == "where";
        if !goes_on {
            let closes_it = code.starts_with(['}', ']']) || code == "end";
            return Some(if closes_it { number } else { length });
        }
        length = number;
    }
    Some(length)
}

/// Whether `name`, which `line` declares, is a function's.
pub fn is_function(line: &str, name: &str) -> bool {
    // In `async def sync()`, the first `sync` is not the name.
    let Some(at) = places(line, name).next() else { return false };
    let (before, after) = (&line[..at], &line[at + name.len()..]);
    match before.split_whitespace().next_back() {
        Some("def" | "defp" | "macro_rules!") => true,
        Some("class" | "struct" | "enum" | "trait" | "interface" | "type" | "record") => false,
        _ => after.starts_with(['(', '<']) || after.contains("=>") || after.contains("function"),
    }
}

/// Whether what follows this start of a line is in a comment.
pub fn is_comment(start: &str) -> bool {
    let start = start.trim_ascii_start();
    ["//", "# ", "/*", "* ", "-- ", "<!--"].iter().any(|mark| start.starts_with(mark))
        || (!start.contains(['"', '\'', '`']) && (start.contains(" // ") || start.contains(" # ")))
}

/// Where `name` stands in `text` as a whole word.
pub fn places<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let found = memchr::memmem::find_iter(text.as_bytes(), name.as_bytes());
    found.filter(move |&at| is_whole_word(text, at..at + name.len()))
}

/// Whether these bytes of `text` are no part of a longer name.
pub fn is_whole_word(text: &str, word: Range<usize>) -> bool {
    !text[..word.start].ends_with(is_word_char) && !text[word.end..].starts_with(is_word_char)
}

/// Whether a name can have this character.
pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether all of `text` is one name.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(starts_identifier) && text.chars().all(is_word_char)
}

fn starts_identifier(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_'
}
