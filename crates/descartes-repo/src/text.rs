//! Turns files, as people save them, into text.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::encoding::{self, SNIFFED_BYTES};

/// Up to this size, one read of all of a file is cheaper than a look at its start.
const SMALL_BYTES: usize = 64 << 10;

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
    if len > SMALL_BYTES {
        file.by_ref().take(SNIFFED_BYTES as u64).read_to_end(&mut bytes)?;
        encoding::sniff(&bytes).ok_or(ReadError::Binary)?;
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
    encoding::decode(bytes).map(|(text, _)| text).ok_or(ReadError::Binary)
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
