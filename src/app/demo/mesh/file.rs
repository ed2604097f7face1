//! Bytes and text from a model's files, for the readers.

use anyhow::{Result, ensure};
use std::borrow::Cow;
use std::path::Path;

/// Of a model and its buffer files together.
pub const MAX_BYTES: u64 = 1 << 30;

pub fn read_file(path: &Path, bytes_allowed: u64) -> Result<Vec<u8>> {
    let metadata = path.metadata()?;
    // A pipe or a device could block, or never end.
    ensure!(metadata.is_file(), "this is a folder or a device, not a file");
    ensure!(
        metadata.len() <= bytes_allowed,
        "the model is over the limit of {} GiB",
        MAX_BYTES >> 30
    );
    Ok(std::fs::read(path)?)
}

/// Names in other encodings are garbled, which does no harm: only numbers and keywords are read.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Each line with its number, whether lines end in LF, CRLF or CR alone.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (&str, u64)> {
    text.split(if text.contains('\n') { '\n' } else { '\r' }).zip(1..)
}
