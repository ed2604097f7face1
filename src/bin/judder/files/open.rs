//! Opens logs and models.

use crate::console;
use crate::logs::read::{self, Choice, IsSummary, Trace};
use crate::mesh::{self, Mesh, Source};
use crate::platform::panics;
use anyhow::{Context, Result};
use std::path::Path;

pub fn trace(path: &Path, choice: &Choice) -> Result<Trace> {
    let name = path.display();
    let progress =
        |bytes: u64| console::progress(format_args!("Reading {name}: {} MiB", bytes >> 20));
    let trace = read::open(path, choice, &progress).map_err(|error| {
        match path.to_string_lossy().rsplit_once("_summary").filter(|_| error.is::<IsSummary>()) {
            Some((before, after)) => error.context(format!("{name}: pass {before}{after} instead")),
            None => error.context(name.to_string()),
        }
    })?;
    trace.warnings.iter().for_each(|warning| console::warn(format_args!("{name}: {warning}")));
    Ok(trace)
}

/// `None` if there is no file, which stands for the built-in knot.
pub fn model(source: &Source) -> Result<Option<Mesh>> {
    let Some(path) = &source.file else { return Ok(None) };
    let loaded = panics::caught(|| mesh::load(path, source.up)).context("the file is damaged");
    loaded.flatten().map(Some).with_context(|| path.display().to_string())
}
