//! Long texts, compressed and kept once however many runs and replies hold them.

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use rusqlite::Connection;

use super::error::Fault;

/// The fastest level, since the write lock is held meanwhile.
const LEVEL: u8 = 1;

pub(super) fn put(connection: &Connection, text: &str) -> Result<i64, Fault> {
    let size = i64::try_from(text.len()).unwrap_or(i64::MAX);
    let mut same_size = connection.prepare_cached("SELECT id FROM texts WHERE size = ?")?;
    for id in same_size.query_map([size], |row| row.get(0))? {
        let id = id?;
        if get(connection, id).is_ok_and(|stored| stored == text) {
            return Ok(id);
        }
    }
    let body = compress_to_vec_zlib(text.as_bytes(), LEVEL);
    Ok(connection
        .prepare_cached("INSERT INTO texts (size, body) VALUES (?, ?)")?
        .insert((size, body))?)
}

pub(super) fn get(connection: &Connection, id: i64) -> Result<String, Fault> {
    let mut query = connection.prepare_cached("SELECT size, body FROM texts WHERE id = ?")?;
    let (size, body): (u32, Vec<u8>) = query.query_row([id], |row| row.try_into())?;
    // zlib's checksum catches damage that SQLite does not.
    let bytes = decompress_to_vec_zlib_with_limit(&body, (size as usize).saturating_add(1)).ok();
    let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    text.ok_or(Fault::Damaged("a stored text does not decompress"))
}
