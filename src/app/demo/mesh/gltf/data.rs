//! A glTF's buffers, and its accessors into them, checked before they are read.

use super::{item, optional, required};
use crate::demo::mesh::file::{MAX_BYTES, read_file};
use crate::demo::mesh::soup::MAX_TRIANGLES;
use anyhow::{Context, Result, bail, ensure};
use gltf::accessor::Item;
use gltf::json::accessor::{BYTE, FLOAT, SHORT, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT};
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Three attributes for each corner. Accessors can overlap, so the file's size bounds nothing.
const MAX_VECTORS: usize = 9 * MAX_TRIANGLES as usize;

/// Makes an item of its parts. Those that it lacks are 0.
type Convert<T> = fn([f64; 4]) -> T;
type Decode = fn(&[u8]) -> f64;

/// The items of an accessor. One with no view is zeros but for its sparse values, and takes no
/// memory for those zeros, however many it claims.
pub struct Items<T> {
    pub count: usize,
    dense: Vec<T>,
    sparse: HashMap<usize, T>,
}

impl<T: Copy + Default> Items<T> {
    pub fn get(&self, index: usize) -> Option<T> {
        let stored = self.sparse.get(&index).or(self.dense.get(index));
        (index < self.count).then(|| stored.copied().unwrap_or_default())
    }
}

pub struct Data<'a> {
    pub root: &'a Value,
    blob: Vec<u8>,
    folder: &'a Path,
    /// The files that have been read.
    pub files: Vec<PathBuf>,
    buffers: HashMap<usize, Vec<u8>>,
    bytes_left: u64,
    /// Many primitives can share one accessor.
    decoded: HashMap<usize, Rc<Items<[f32; 4]>>>,
    vectors_left: usize,
}

impl<'a> Data<'a> {
    pub fn new(root: &'a Value, blob: Vec<u8>, folder: &'a Path) -> Self {
        let (files, buffers, decoded) = Default::default();
        let (bytes_left, vectors_left) = (MAX_BYTES, MAX_VECTORS);
        Self { root, blob, folder, files, buffers, bytes_left, decoded, vectors_left }
    }

    pub fn indices(&mut self, index: usize) -> Result<Items<u32>> {
        self.read(index, &[1], |[index, ..]| index as u32)
    }

    /// Vectors of three or four parts, from floats or from quantised integers.
    pub fn vectors(&mut self, index: usize) -> Result<Rc<Items<[f32; 4]>>> {
        if !self.decoded.contains_key(&index) {
            let vectors = self.read(index, &[3, 4], |parts| parts.map(|part| part as f32))?;
            self.vectors_left -= vectors.count;
            self.decoded.insert(index, vectors.into());
        }
        Ok(self.decoded[&index].clone())
    }

    /// An accessor whose items must have one of `widths` parts.
    fn read<T>(&mut self, index: usize, widths: &[usize], to: Convert<T>) -> Result<Items<T>> {
        let accessor = item(self.root, "accessors", index)?;
        let types = [("SCALAR", 1), ("VEC3", 3), ("VEC4", 4)].into_iter();
        let width = types.filter(|it| widths.contains(&it.1)).find(|it| accessor["type"] == it.0);
        let (_, width) = width.with_context(|| format!("accessor {index} is of the wrong type"))?;
        let (count, millions) = (required::<usize>(accessor, "count")?, MAX_VECTORS / 3_000_000);
        ensure!(
            count <= self.vectors_left,
            "the model is over the limit of {millions} million vertices"
        );
        let mut items = Items { count, dense: Vec::new(), sparse: HashMap::new() };
        if accessor.get("bufferView").is_some() {
            items.dense = self.items(accessor, accessor, [count, width], to)?;
        }
        if let Some(sparse) = accessor.get("sparse") {
            let (count, indices) = (required(sparse, "count")?, &sparse["indices"]);
            let places = self.items(indices, indices, [count, 1], |[place, ..]| place as usize)?;
            let values = self.items(&sparse["values"], accessor, [count, width], to)?;
            for (place, value) in places.into_iter().zip(values) {
                ensure!(place < items.count, "a sparse index is out of range");
                items.sparse.insert(place, value);
            }
        }
        Ok(items)
    }

    /// `count` items of `width` parts each, from the view that `place` names. `format` has their type.
    fn items<T>(
        &mut self,
        place: &Value,
        format: &Value,
        [count, width]: [usize; 2],
        to: Convert<T>,
    ) -> Result<Vec<T>> {
        let (size, full, number) = match required::<u32>(format, "componentType")? {
            BYTE => component(i8::MAX),
            UNSIGNED_BYTE => component(u8::MAX),
            SHORT => component(i16::MAX),
            UNSIGNED_SHORT => component(u16::MAX),
            UNSIGNED_INT => component(u32::MAX),
            FLOAT => component(1f32),
            other => bail!("an accessor is of the wrong type, {other}"),
        };
        let full = if format["normalized"] == true { full } else { 1.0 };
        let view = item(self.root, "bufferViews", required(place, "bufferView")?)?;
        let offset =
            |of: &Value| optional::<usize>(of, "byteOffset").map(Option::unwrap_or_default);
        let (start, first) = (offset(view)?, offset(place)?);
        let length: usize = required(view, "byteLength")?;
        let stride: usize = optional(view, "byteStride")?.unwrap_or(width * size);
        let viewed = self.buffer(required(view, "buffer")?)?.get(start..);
        let bytes = viewed.and_then(|it| it.get(first..length)).filter(|_| stride >= width * size);
        let items = bytes.map(|it| it.windows(width * size).step_by(stride).take(count));
        let whole = items.filter(|items| items.len() == count);
        let items = whole.context("an accessor reaches past its buffer; is the file cut short?")?;
        let part = |bytes: &[u8], nth| bytes.chunks(size).nth(nth).map_or(0.0, number) / full;
        Ok(items.map(|bytes| to(std::array::from_fn(|nth| part(bytes, nth)))).collect())
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8]> {
        if !self.buffers.contains_key(&index) {
            let bytes = match item(self.root, "buffers", index)?["uri"].as_str() {
                Some(uri) => self.fetch(uri)?,
                None => std::mem::take(&mut self.blob),
            };
            self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
            self.buffers.insert(index, bytes);
        }
        Ok(&self.buffers[&index])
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
            "the buffer {uri:.100} is not a relative path, and judder never uses the network; export as GLB"
        );
        let path = self.folder.join(&*name);
        self.files.push(path.clone());
        read_file(&path, self.bytes_left)
            .with_context(|| format!("cannot read its buffer {}", path.display()))
    }
}

/// A type's size, the value that stands for 1 when it is normalised, and how to read it.
fn component<T: Item + Into<f64>>(full: T) -> (usize, f64, Decode) {
    (size_of::<T>(), full.into(), |bytes| T::from_slice(bytes).into())
}
