//! Output files are checked before the work starts, in a way that leaves them as they were.

use anyhow::{Context, Result, ensure};
use std::fs::{self, OpenOptions};
use std::path::{Path, PathBuf};

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, bytes).with_context(|| cannot_write(path))
}

/// Fails if an output cannot be written, or is the same file as an input or another output.
pub fn check<'a>(
    outputs: &[&'a Option<PathBuf>],
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    // Opening a pipe or a device to try it could block, or end it.
    let is_stream = |path: &Path| fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir());
    let mut taken: Vec<&PathBuf> = inputs.into_iter().filter(|path| !is_stream(path)).collect();
    let mut created = Vec::new();
    let mut files = outputs.iter().copied().flatten().filter(|path| !is_stream(path));
    let checked = files.try_for_each(|path| {
        let existed = path.exists();
        let opened = OpenOptions::new().append(true).create(true).open(path);
        opened.with_context(|| cannot_write(path))?;
        if !existed {
            // Through a dangling link, the new file is not at `path` itself.
            created.extend(path.canonicalize());
        }
        for other in &taken {
            ensure!(
                !same_file::is_same_file(path, other).unwrap_or(false),
                "writing {} would overwrite {}, which this command also uses; choose another name",
                path.display(),
                other.display()
            );
        }
        taken.push(path);
        Ok(())
    });
    created.iter().try_for_each(fs::remove_file)?;
    checked
}
