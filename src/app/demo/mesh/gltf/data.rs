//! A glTF's buffers, and its accessors into them, checked before they are read.

use crate::demo::mesh::file::{MAX_BYTES, read_file};
use crate::demo::mesh::soup::MAX_TRIANGLES;
use anyhow::{Context, Result, anyhow, bail, ensure};
use gltf::accessor::{DataType, Dimensions, Item, Iter};
use gltf::buffer::{Source, View};
use gltf::{Accessor, Document};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Three attributes for each corner. Accessors can overlap, so the file's size bounds nothing.
const MAX_VECTORS: u64 = 9 * MAX_TRIANGLES;

pub struct Data {
    buffers: Vec<Vec<u8>>,
    /// Many primitives can share one accessor.
    decoded: HashMap<usize, Rc<[[f32; 4]]>>,
    vectors_decoded: u64,
}

impl Data {
    /// Adds each file that it reads to `files`.
    pub fn load(
        document: &Document,
        mut blob: Option<Vec<u8>>,
        folder: &Path,
        files: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        let (mut buffers, mut allowed) = (Vec::new(), MAX_BYTES);
        for buffer in document.buffers() {
            let bytes = match buffer.source() {
                Source::Bin => blob.take().unwrap_or_default(),
                Source::Uri(uri) => fetch(uri, folder, allowed, files)?,
            };
            allowed = allowed.saturating_sub(bytes.len() as u64);
            buffers.push(bytes);
        }
        Ok(Self { buffers, decoded: HashMap::new(), vectors_decoded: 0 })
    }

    pub fn indices(&self, accessor: &Accessor) -> Result<Vec<u32>> {
        match (accessor.dimensions(), accessor.data_type()) {
            (Dimensions::Scalar, DataType::U8) => self.read(accessor, |index: u8| index.into()),
            (Dimensions::Scalar, DataType::U16) => self.read(accessor, |index: u16| index.into()),
            (Dimensions::Scalar, DataType::U32) => self.read(accessor, |index: u32| index),
            _ => bail!("accessor {} is of the wrong type for indices", accessor.index()),
        }
    }

    /// Vectors of three or four parts, from floats or from quantised integers.
    pub fn vectors(&mut self, accessor: &Accessor) -> Result<Rc<[[f32; 4]]>> {
        if let Some(vectors) = self.decoded.get(&accessor.index()) {
            return Ok(vectors.clone());
        }
        let vectors: Rc<[_]> = match accessor.data_type() {
            DataType::F32 => self.read_vectors::<f32>(accessor, 1.0),
            DataType::I8 => self.read_vectors(accessor, i8::MAX),
            DataType::U8 => self.read_vectors(accessor, u8::MAX),
            DataType::I16 => self.read_vectors(accessor, i16::MAX),
            DataType::U16 => self.read_vectors(accessor, u16::MAX),
            DataType::U32 => {
                bail!("accessor {} is of the wrong type for vectors", accessor.index())
            }
        }?
        .into();
        self.vectors_decoded += vectors.len() as u64;
        ensure!(
            self.vectors_decoded <= MAX_VECTORS,
            "the model is over the limit of {} million vertices",
            MAX_VECTORS / 3_000_000
        );
        self.decoded.insert(accessor.index(), vectors.clone());
        Ok(vectors)
    }

    fn read_vectors<T: Item + Copy + Into<f32>>(
        &self,
        accessor: &Accessor,
        full: T,
    ) -> Result<Vec<[f32; 4]>> {
        let real =
            |part: T| if accessor.normalized() { part.into() / full.into() } else { part.into() };
        match accessor.dimensions() {
            Dimensions::Vec3 => {
                self.read(accessor, |[x, y, z]: [T; 3]| [real(x), real(y), real(z), 1.0])
            }
            Dimensions::Vec4 => self.read(accessor, |parts: [T; 4]| parts.map(real)),
            _ => bail!("accessor {} is of the wrong type for vectors", accessor.index()),
        }
    }

    fn read<T: Item, U>(&self, accessor: &Accessor, convert: impl Fn(T) -> U) -> Result<Vec<U>> {
        let sparse_fits = accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            self.holds(
                &indices.view(),
                indices.offset(),
                sparse.count(),
                indices.index_type().size(),
            ) && self.holds(&values.view(), values.offset(), sparse.count(), accessor.size())
        });
        let fits = match accessor.view() {
            Some(view) => self.holds(&view, accessor.offset(), accessor.count(), accessor.size()),
            // It is zeros but for its sparse values, so nothing else vouches for its count.
            None => accessor.count() <= self.buffers.iter().map(Vec::len).sum(),
        };
        let items = (fits && sparse_fits)
            .then(|| Iter::new(accessor.clone(), |it| Some(&self.buffers.get(it.index())?[..])));
        let fault = || {
            format!("accessor {} reaches past its buffer; is the file cut short?", accessor.index())
        };
        Ok(items.flatten().with_context(fault)?.map(convert).collect())
    }

    /// Whether the bytes of so many items are really there. The gltf crate panics if not.
    fn holds(&self, view: &View, offset: usize, count: usize, size: usize) -> bool {
        let wide = |number: usize| number as u128;
        let stride = view.stride().unwrap_or(size);
        count > 0
            && stride >= size
            && wide(offset) + wide(stride) * wide(count - 1) + wide(size) <= wide(view.length())
            && wide(view.offset()) + wide(view.length())
                <= wide(self.buffers[view.buffer().index()].len())
    }
}

/// The bytes of a data URI, or of a file at a relative path. Nothing else is followed.
fn fetch(
    uri: &str,
    folder: &Path,
    bytes_allowed: u64,
    files: &mut Vec<PathBuf>,
) -> Result<Vec<u8>> {
    if let Ok(url) = data_url::DataUrl::process(uri) {
        return url
            .decode_to_vec()
            .map(|(bytes, _)| bytes)
            .map_err(|_| anyhow!("an embedded buffer is not valid base64"));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    // On Windows a path that starts with two slashes is on the network.
    ensure!(
        !name.contains(':') && !name.starts_with(['/', '\\']),
        "the buffer {uri:.100} is not a relative path, and judder never uses the network; export as GLB"
    );
    let path = folder.join(&*name);
    files.push(path.clone());
    read_file(&path, bytes_allowed)
        .with_context(|| format!("cannot read its buffer {}", path.display()))
}
