//! The files that git tracks. No ignore rule applies to those.
//!
//! Only the paths in git's index are wanted, which is too little to link a git library for.

use std::fs;
use std::path::Path;

use crate::read_text;

/// The times, ids, mode and size that open each entry.
const STAT_BYTES: usize = 40;
const HAS_MORE_FLAGS: u8 = 0x40;

/// Paths from the top of a repository, sorted.
#[derive(Default)]
pub(super) struct Tracked(Vec<Vec<u8>>);

impl Tracked {
    /// Nothing counts as tracked if the index is absent or damaged.
    pub(super) fn read(index: &Path, config: &Path) -> Self {
        let config = read_text(config, 1 << 20).unwrap_or_default().to_ascii_lowercase();
        let hash_bytes = if config.contains("objectformat = sha256") { 32 } else { 20 };
        let bytes = index.is_file().then(|| fs::read(index).ok()).flatten();
        Self(bytes.and_then(|bytes| paths(&bytes, hash_bytes)).unwrap_or_default())
    }

    /// Whether the file at `path`, or some file in the folder at `path`, is tracked.
    pub(super) fn holds(&self, path: &Path, is_folder: bool) -> bool {
        let parts: Vec<_> = path.iter().map(|part| part.as_encoded_bytes()).collect();
        let mut wanted = parts.join(&b'/');
        wanted.extend(is_folder.then_some(b'/'));
        let next = self.0.get(self.0.partition_point(|path| *path < wanted));
        next.is_some_and(|next| if is_folder { next.starts_with(&wanted) } else { *next == wanted })
    }
}

/// Reads versions 2 to 4 of the format that `git help gitformat-index` describes.
fn paths(index: &[u8], hash_bytes: usize) -> Option<Vec<Vec<u8>>> {
    let (version, rest) = index.strip_prefix(b"DIRC")?.split_first_chunk()?;
    let (count, mut rest) = rest.split_first_chunk()?;
    let shares_prefixes = u32::from_be_bytes(*version) == 4;
    let mut paths = Vec::new();
    let mut path = Vec::new();
    for _ in 0..u32::from_be_bytes(*count) {
        let flags = STAT_BYTES + hash_bytes;
        let mut at = flags + if rest.get(flags)? & HAS_MORE_FLAGS == 0 { 2 } else { 4 };
        let dropped = if shares_prefixes { varint(rest, &mut at)? } else { path.len() };
        path.truncate(path.len().checked_sub(dropped)?);
        let end = at + memchr::memchr(0, rest.get(at..)?)?;
        path.extend(&rest[at..end]);
        paths.push(path.clone());
        rest = rest.get(if shares_prefixes { end + 1 } else { (end + 1).next_multiple_of(8) }..)?;
    }
    Some(paths)
}

fn varint(bytes: &[u8], at: &mut usize) -> Option<usize> {
    let mut value = 0_usize;
    loop {
        let byte = *bytes.get(*at)?;
        *at += 1;
        value |= usize::from(byte & 0x7F);
        if byte < 0x80 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(0x80)?;
    }
}
