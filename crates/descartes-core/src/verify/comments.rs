//! Tells code from comments by the marks that most languages share. In doubt, it says comment.

/// What opens and closes a comment that may span lines. A docstring is one.
const BLOCKS: [(&str, &str); 5] =
    [("/*", "*/"), ("\"\"\"", "\"\"\""), ("'''", "'''"), ("<!--", "-->"), ("=begin", "=end")];
/// The extensions of languages in which `#` opens no comment.
const HASH_IS_CODE: [&str; 17] = [
    "c", "cc", "cjs", "cpp", "cs", "css", "cts", "go", "h", "hpp", "js", "jsx", "mjs", "mts", "rs",
    "ts", "tsx",
];

/// `text` without its comments. Line numbers do not change.
pub(super) fn code_of(source: &str, text: &str) -> String {
    let hash_is_code = source.rsplit_once('.').is_some_and(|(_, it)| HASH_IS_CODE.contains(&it));
    let (mut code, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(first) = rest.chars().next() {
        let previous = code.chars().next_back().unwrap_or('\n');
        let length = match comment_length(rest, previous, hash_is_code) {
            Some(length) => {
                code.push(' ');
                code.extend(rest[..length].matches('\n'));
                length
            }
            None => {
                let length = string_length(rest).unwrap_or(first.len_utf8());
                code.push_str(&rest[..length]);
                length
            }
        };
        rest = &rest[length..];
    }
    code
}

/// The length of the comment that opens `rest`, if one does.
fn comment_length(rest: &str, previous: char, hash_is_code: bool) -> Option<usize> {
    // `build/*` is a glob.
    let is_glob =
        rest.starts_with("/*") && (previous.is_alphanumeric() || "*.'".contains(previous));
    if let Some((open, close)) = BLOCKS.iter().find(|(open, _)| rest.starts_with(open) && !is_glob)
    {
        let end = rest[open.len()..].find(close);
        return Some(end.map_or(rest.len(), |at| open.len() + at + close.len()));
    }
    let is_comment = (rest.starts_with("//") && previous != ':')
        || (rest.starts_with('#') && !hash_is_code && !rest.starts_with("#define "))
        || (rest.starts_with("-- ") && previous.is_whitespace());
    is_comment.then(|| rest.find('\n').unwrap_or(rest.len()))
}

/// The length of the string that opens `rest`, if it ends on its line. Marks in it open nothing.
fn string_length(rest: &str) -> Option<usize> {
    let inside = rest.strip_prefix('"')?;
    let mut chars = inside.char_indices().take_while(|&(_, c)| c != '\n');
    while let Some((at, c)) = chars.next() {
        match c {
            '"' => return Some(at + 2),
            '\\' => _ = chars.next(),
            _ => {}
        }
    }
    None
}
