//! Opens the user's files. Errors and warnings name the file.

use crate::cli::ModelOptions;
use crate::mesh::{self, Mesh};
use crate::platform::panics;
use crate::report::console;
use crate::trace::read::Trace;
use anyhow::{Context, Result};
use std::path::Path;

pub fn trace(path: &Path, process: Option<&str>) -> Result<Trace> {
    let name = path.display();
    let progress =
        |bytes: u64| console::progress(format_args!("Reading {name}: {} MiB", bytes >> 20));
    let trace = Trace::open(path, process, &progress).with_context(|| name.to_string())?;
    trace.warnings.iter().for_each(|warning| console::warn(format_args!("{name}: {warning}")));
    Ok(trace)
}

/// The built-in model if there is no file.
pub fn model(options: &ModelOptions) -> Result<Mesh> {
    let Some(path) = &options.file else { return Ok(mesh::knot()) };
    let loaded = panics::caught(|| mesh::load(path, options.up)).context("the file is damaged");
    loaded.flatten().with_context(|| path.display().to_string())
}
