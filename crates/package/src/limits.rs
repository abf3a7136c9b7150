//! How much is read. `docs/limits.md` lists these for users.

use std::io;

/// Members in one archive.
pub const ARCHIVE_MEMBERS: usize = 50_000;
/// Bytes in all the members of one archive.
pub const ARCHIVE_BYTES: u64 = 512 << 20;
/// Bytes in a path that a file names. No file is found by a longer one.
pub const PATH_BYTES: usize = 1000;

/// Reads to the end, unless that lies past the limit on file size.
pub(crate) fn read_limited(reader: impl io::Read) -> io::Result<Vec<u8>> {
    const LIMIT: usize = zrf_syntax::limits::FILE_BYTES;
    let mut bytes = Vec::new();
    io::Read::read_to_end(&mut reader.take(LIMIT as u64 + 1), &mut bytes)?;
    if bytes.len() > LIMIT {
        return Err(io::Error::other(format!("it passes the limit of {} MB for a file", LIMIT >> 20)));
    }
    Ok(bytes)
}
