//! Turns files, as people save them, into text.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// How much of a file's start tells text from binary data.
const SNIFFED_BYTES: usize = 8 << 10;
/// How much of a file the guess at a legacy encoding rests on.
const GUESSED_BYTES: usize = 64 << 10;

/// The field that marks a JSON file as a run's record, and holds its format. A record repeats its
/// plan and all that was quoted or searched for, so it is never evidence.
pub const RECORD_KEY: &str = "descartes_record";

/// Why there is no text. The message leaves the file's name to the caller.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// Nothing is at the path.
    #[error("there is no such file; check the path")]
    NotFound,
    /// The path names a folder, a pipe or a device.
    #[error("it is a folder, a pipe or a device; name a regular file")]
    NotAFile,
    /// The file is past the caller's limit.
    #[error("it is larger than the limit of {}; use a smaller file", size(*max_bytes))]
    TooLarge {
        /// The limit.
        max_bytes: usize,
    },
    /// The bytes are not text in any known encoding.
    #[error("it is binary, not text; use a plain-text file")]
    Binary,
    /// The system refused the read.
    #[error("it could not be read: {0}")]
    Io(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::NotFound,
            _ => Self::Io(error),
        }
    }
}

/// Reads a regular file of at most `max_bytes` and [`decode`]s it.
///
/// # Errors
/// If the file is missing, unreadable, too large or binary. A pipe or a device is refused unopened,
/// since reading one can block for ever.
pub fn read_text(path: &Path, max_bytes: usize) -> Result<String, ReadError> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(ReadError::NotAFile);
    }
    read_regular(path, metadata.len(), max_bytes)
}

/// [`read_text`], for a path just seen to be a regular file of `len` bytes.
pub(crate) fn read_regular(path: &Path, len: u64, max_bytes: usize) -> Result<String, ReadError> {
    let mut file = File::open(path)?;
    let len = usize::try_from(len).unwrap_or(usize::MAX);
    let mut bytes = Vec::new();
    // A large binary is told by its start, without loading the rest.
    if len > GUESSED_BYTES {
        file.by_ref().take(SNIFFED_BYTES as u64).read_to_end(&mut bytes)?;
        sniff(&bytes)?;
    }
    if len <= max_bytes {
        // Stopping at the known end spares a call to learn of it. Files in `/proc` give no size.
        let rest = if len == 0 { max_bytes.saturating_add(1) } else { len - bytes.len() };
        bytes.reserve_exact(len - bytes.len());
        file.take(rest as u64).read_to_end(&mut bytes)?;
    }
    if len.max(bytes.len()) > max_bytes {
        return Err(ReadError::TooLarge { max_bytes });
    }
    into_text(bytes)
}

/// Decodes UTF-8, UTF-16 or a legacy encoding. A byte-order mark is dropped; line endings are kept.
///
/// ```
/// assert_eq!(descartes_repo::decode(b"\xFF\xFEh\0i\0\r\0\n\0")?, "hi\r\n");
/// # Ok::<(), descartes_repo::ReadError>(())
/// ```
///
/// # Errors
/// [`ReadError::Binary`], if the bytes are not text.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    into_text(bytes.to_vec())
}

fn into_text(bytes: Vec<u8>) -> Result<String, ReadError> {
    decode_as_saved(bytes).map(|(text, _)| text)
}

pub(crate) fn decode_as_saved(bytes: Vec<u8>) -> Result<(String, &'static Encoding), ReadError> {
    let (encoding, bytes) = match sniff(&bytes)? {
        Some(encoding) => (encoding, bytes),
        None => match String::from_utf8(bytes) {
            Ok(text) => return Ok((text, UTF_8)),
            Err(error) => (guess(error.as_bytes()), error.into_bytes()),
        },
    };
    let text = encoding.decode_with_bom_removal(&bytes).0;
    if is_binary(text.as_bytes()) {
        Err(ReadError::Binary)
    } else {
        Ok((text.into_owned(), encoding))
    }
}

/// The encoding that the first bytes give away, if they do.
fn sniff(bytes: &[u8]) -> Result<Option<&'static Encoding>, ReadError> {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        Ok(Some(encoding))
    } else if is_binary(bytes) {
        unmarked_utf16(head(bytes)).map(Some).ok_or(ReadError::Binary)
    } else {
        Ok(None)
    }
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

/// UTF-16 with no mark shows as mostly ASCII, with every other byte zero.
fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let (units, _) = head.as_chunks::<2>();
    let is_mostly_ascii = |low: usize| {
        let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let ascii = units.iter().filter(|unit| unit[1 - low] == 0 && is_text(unit[low]));
        ascii.count() * 3 > units.len() * 2
    };
    [(0, UTF_16LE), (1, UTF_16BE)]
        .into_iter()
        .find_map(|(low, encoding)| is_mostly_ascii(low).then_some(encoding))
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

pub(crate) fn is_record(text: &str) -> bool {
    text.starts_with('{') && text.contains(&format!("\"{RECORD_KEY}\":"))
}

/// Gives line feeds to a text whose lines all end in a bare carriage return, so they can be counted.
pub(crate) fn with_line_feeds(text: String) -> String {
    if !text.contains('\n') && text.contains('\r') { text.replace('\r', "\n") } else { text }
}

/// `4 MiB`, or `1000 bytes`.
pub(crate) fn size(bytes: usize) -> String {
    const MIB: usize = 1 << 20;
    if bytes >= MIB && bytes.is_multiple_of(MIB) {
        format!("{} MiB", bytes / MIB)
    } else {
        format!("{bytes} bytes")
    }
}
