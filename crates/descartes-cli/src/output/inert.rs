//! Outside text that cannot act on a terminal.

/// `text` with each character that could move the cursor, set a colour or reorder a line spelt
/// out. Line ends and tabs stay.
pub(crate) fn text(text: &str) -> String {
    escape(&text.replace("\r\n", "\n"), |active| active.escape_unicode().to_string())
}

/// Serialised JSON with the same characters escaped, of which serde_json leaves some. The value
/// is unchanged.
pub(crate) fn json(json: &str) -> String {
    escape(json, |active| format!("\\u{:04x}", u32::from(active)))
}

fn escape(text: &str, spell: impl Fn(char) -> String) -> String {
    let mut inert = String::with_capacity(text.len());
    for character in text.chars() {
        if is_active(character) {
            inert.push_str(&spell(character));
        } else {
            inert.push(character);
        }
    }
    inert
}

fn is_active(character: char) -> bool {
    let overrides_direction =
        matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    overrides_direction || (character.is_control() && !matches!(character, '\n' | '\t'))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    const HOSTILE: &str = "é\u{1b}[2J\u{9b}\r\u{202e}\tend\r\n";

    #[test]
    fn text_spells_out_what_a_terminal_would_obey() {
        assert_eq!(super::text(HOSTILE), "é\\u{1b}[2J\\u{9b}\\u{d}\\u{202e}\tend\n");
    }

    #[test]
    fn json_keeps_its_value() {
        let json = super::json(&Value::from(HOSTILE).to_string());
        assert!(!json.contains(super::is_active));
        assert_eq!(serde_json::from_str::<Value>(&json).unwrap(), HOSTILE);
    }
}
