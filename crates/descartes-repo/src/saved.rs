//! A text that is to be saved again as it was found.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::{ReadError, encoding};

/// A file's text, with the encoding and the byte-order mark that it was saved with.
#[derive(Clone, Debug)]
pub struct SavedText {
    text: String,
    encoding: &'static Encoding,
    mark: Vec<u8>,
}

impl SavedText {
    /// Reads `bytes` as [`decode`](crate::decode) does.
    ///
    /// # Errors
    /// [`ReadError::Binary`], if they are not text.
    pub fn of(bytes: &[u8]) -> Result<Self, ReadError> {
        let (text, encoding) = encoding::decode(bytes.to_vec()).ok_or(ReadError::Binary)?;
        let mark = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
        Ok(Self { text, encoding, mark: bytes[..mark].to_vec() })
    }

    /// The text, without the mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The name of the encoding, such as `UTF-8`.
    pub fn encoding(&self) -> &'static str {
        self.encoding.name()
    }

    /// Whether the encoding has every character of `text`.
    pub fn can_hold(&self, text: &str) -> bool {
        !self.encoding.encode(text).2
    }

    /// `text`, saved the same way. A character that the encoding lacks becomes a reference, such as
    /// `&#8594;`, which Markdown shows as that character.
    pub fn bytes_of(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.mark.clone();
        // The library decodes UTF-16, and does not encode it.
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend_from_slice(&self.encoding.encode(text).0);
        }
        bytes
    }
}
