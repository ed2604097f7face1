//! A glTF's buffers. Each is read when it is first needed, and only once.

use super::json::{MOST_QUOTED, item};
use crate::console::fit;
use crate::demo::mesh::file::{MAX_BYTES, read_file};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct Buffers<'a> {
    root: &'a Value,
    /// A GLB's binary chunk, until a buffer with no URI takes it.
    binary_chunk: &'a [u8],
    folder: &'a Path,
    loaded: HashMap<usize, Cow<'a, [u8]>>,
    bytes_left: u64,
    /// The files that have been read.
    pub files: Vec<PathBuf>,
}

impl<'a> Buffers<'a> {
    pub fn new(root: &'a Value, binary_chunk: &'a [u8], folder: &'a Path) -> Self {
        Self {
            root,
            binary_chunk,
            folder,
            loaded: HashMap::new(),
            bytes_left: MAX_BYTES,
            files: Vec::new(),
        }
    }

    pub fn get(&mut self, index: usize) -> Result<&[u8]> {
        if !self.loaded.contains_key(&index) {
            let bytes = match item(self.root, "buffers", index)?["uri"].as_str() {
                Some(uri) => Cow::Owned(self.fetch(uri)?),
                None => Cow::Borrowed(std::mem::take(&mut self.binary_chunk)),
            };
            self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
            self.loaded.insert(index, bytes);
        }
        Ok(&self.loaded[&index])
    }

    /// The bytes of a data URI, or of a file at a relative path. Nothing else is followed.
    fn fetch(&mut self, uri: &str) -> Result<Vec<u8>> {
        if let Ok(url) = data_url::DataUrl::process(uri) {
            let decoded = url.decode_to_vec().ok().map(|(bytes, _)| bytes);
            return decoded.context("an embedded buffer is not valid base64");
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        // On Windows a path that starts with two slashes is on the network.
        ensure!(
            !name.contains(':') && !name.starts_with(['/', '\\']),
            "the buffer {uri:.MOST_QUOTED$} is not a relative path, and judder never uses the network; export as GLB"
        );
        let path = self.folder.join(&*name);
        self.files.push(path.clone());
        read_file(&path, self.bytes_left).with_context(|| {
            format!(
                "cannot read its buffer {}",
                self.folder.join(fit(&name, MOST_QUOTED)).display()
            )
        })
    }
}
