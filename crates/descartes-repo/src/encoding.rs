//! Tells the encoding of bytes, or that they are no text.
//!
//! The libraries read marks, guess legacy encodings and decode. They do not tell binary data, UTF-16
//! with no mark or slightly damaged UTF-8, so those three are told here.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// How much of a file's start tells text from binary data.
pub(crate) const SNIFFED_BYTES: usize = 8 << 10;
/// How much of a file the guess at a legacy encoding rests on.
const GUESSED_BYTES: usize = 64 << 10;

/// The text, without its mark, and the encoding that it was in. None, for binary data.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Option<(String, &'static Encoding)> {
    let mut encoding = sniff(&bytes)?;
    if encoding == UTF_8 && Encoding::for_bom(&bytes).is_none() {
        bytes = match String::from_utf8(bytes) {
            Ok(text) => return Some((text, UTF_8)),
            Err(error) => error.into_bytes(),
        };
        encoding = guess(&bytes);
    }
    let (text, _) = encoding.decode_with_bom_removal(&bytes);
    (!is_binary(text.as_bytes())).then(|| (text.into_owned(), encoding))
}

/// The form of Unicode that the first bytes suggest. None, for binary data.
pub(crate) fn sniff(bytes: &[u8]) -> Option<&'static Encoding> {
    match Encoding::for_bom(bytes) {
        Some((marked, _)) => Some(marked),
        // The zeros of UTF-16 make it look binary.
        None if is_binary(bytes) => {
            [UTF_16LE, UTF_16BE].into_iter().find(|utf16| is_mostly_ascii(head(bytes), utf16))
        }
        None => Some(UTF_8),
    }
}

fn is_mostly_ascii(bytes: &[u8], utf16: &'static Encoding) -> bool {
    let (text, _) = utf16.decode_without_bom_handling(bytes);
    let ascii = text.bytes().filter(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    ascii.count() * 3 > bytes.len() / 2 * 2
}

fn head(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(SNIFFED_BYTES)]
}

/// One stray control character does not make source code binary, which would hide it from counts.
fn is_binary(bytes: &[u8]) -> bool {
    const SHORTEST_WITH_A_STRAY: usize = 32;
    let head = head(bytes);
    let is_control = |byte: u8| byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1B);
    let controls: u16 = head.iter().map(|&byte| u16::from(is_control(byte))).sum();
    let strays = u16::from(head.len() >= SHORTEST_WITH_A_STRAY);
    let bytes_per_control = if head.contains(&0) { 200 } else { 16 };
    usize::from(controls.saturating_sub(strays)) * bytes_per_control > head.len()
}

/// The likeliest encoding of bytes that are not valid UTF-8.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let rest = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(SNIFFED_BYTES)..];
    let sample = &rest[..rest.len().min(GUESSED_BYTES)];
    let (mut sound, mut damaged) = (0, 0);
    for chunk in sample.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        damaged += chunk.invalid().len();
    }
    // Taking slightly damaged UTF-8 for a legacy encoding would garble all the rest of it.
    if sound > 2 * damaged {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == rest.len());
    detector.guess(None, Utf8Detection::Deny)
}
