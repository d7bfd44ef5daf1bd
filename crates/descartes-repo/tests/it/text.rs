//! Files as people save them.

use descartes_repo::{ReadError, decode, read_text};
use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use crate::project::Project;

#[test]
fn decodes_unicode_with_and_without_a_mark() {
    let text = "let café = 1;\r\nnext line\n";
    for marked in [text.to_owned(), format!("\u{FEFF}{text}")] {
        let little = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
        let big = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_be_bytes));
        for bytes in [marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).unwrap(), text);
        }
    }
}

#[test]
fn decodes_legacy_encodings() {
    for (encoding, text) in [
        (WINDOWS_1252, "Réessayer la requête après un échec."),
        (WINDOWS_1251, "Повторить запрос после ошибки три раза."),
        (SHIFT_JIS, "失敗したリクエストを三回まで再試行します。"),
        (GBK, "请求失败以后最多重试三次，然后返回错误。"),
    ] {
        assert_eq!(decode(&encoding.encode(text).0).unwrap(), text);
    }
}

#[test]
fn a_stray_byte_does_not_spoil_a_text() {
    assert_eq!(decode(&["déjà été ".as_bytes(), b"\xFF"].concat()).unwrap(), "déjà été \u{FFFD}");
    let code = format!("{}split('\0')", "let a = 1;\n".repeat(40));
    assert_eq!(decode(code.as_bytes()).unwrap(), code);
}

#[test]
fn names_why_a_file_gives_no_text() {
    let project = Project::with(&[("five.txt", "12345"), ("empty.txt", "")]);
    project.write("zeros", vec![0; 100_000]);
    let read = |path, max_bytes| read_text(&project.path(path), max_bytes);
    assert_eq!(read("five.txt", 5).unwrap(), "12345");
    assert_eq!(read("empty.txt", usize::MAX).unwrap(), "");
    assert!(read("five.txt", 4).unwrap_err().to_string().contains("limit of 4 bytes"));
    assert!(matches!(read("zeros", 9), Err(ReadError::Binary)));
    assert!(matches!(read("gone", 9), Err(ReadError::NotFound)));
    assert!(matches!(read("", 9), Err(ReadError::NotAFile)));
}
