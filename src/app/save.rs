//! Outputs destroy nothing: they are checked before the work starts, and replace a file only when
//! they are whole.

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// What an output is called, and what is near the start of any file of its kind.
pub type Kind = (&'static str, &'static [u8]);
pub const LOG: Kind = ("a log of judder's", b"frame,time_s,frame_ms,step_ms");
pub const STEPS: Kind = ("a table of steps", b"frame_ms,per-frame_ms");
pub const SCREENSHOT: Kind = ("a PNG", b"\x89PNG");
pub const PLOT: Kind = ("an SVG", b"<svg");

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    create(path, |file| file.write_all(bytes.as_ref())).map(drop)
}

/// Puts a file at `path` once `fill` has written it, and returns it for more.
pub fn create(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<File> {
    let create = || {
        let old = fs::metadata(path).ok();
        if is_stream(path) || old.is_none() && path.is_symlink() {
            return in_place(path, fill);
        }
        // A link stays a link, to the new file.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        let mut new = match tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
        {
            // A file may be writable in a folder that is not.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                return in_place(path, fill);
            }
            new => new?,
        };
        fill(new.as_file_mut())?;
        if let Some(old) = old {
            // Not every file system has permissions.
            let _ = new.as_file().set_permissions(old.permissions());
        }
        Ok(new.persist(&target)?)
    };
    create().with_context(|| cannot_write(path))
}

fn in_place(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<File> {
    let mut file = File::create(path)?;
    fill(&mut file).map(|()| file)
}

fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// Fails if an output cannot be written, is a file that the command also uses, or would replace a
/// file of another kind.
pub fn check<'a>(
    outputs: &[(&'a Option<PathBuf>, Kind)],
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let outputs = || outputs.iter().filter_map(|(path, kind)| Some((path.as_ref()?, kind)));
    for (path, _) in outputs() {
        let is_stdout = || Some(Handle::stdout().ok()? == Handle::from_path(path).ok()?);
        let named = ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]
            .map(Path::new)
            .contains(&path.as_path());
        ensure!(
            !(named || path.is_file() && is_stdout() == Some(true)),
            "{} is standard output, where the report goes; name another file",
            path.display()
        );
    }
    // Opening a pipe or a device to try it could block, or end it.
    let mut taken: Vec<&PathBuf> = inputs.into_iter().filter(|path| !is_stream(path)).collect();
    let mut created = Vec::new();
    let mut files = outputs().filter(|(path, _)| !is_stream(path));
    let checked = files.try_for_each(|(path, (kind, sign))| {
        let existed = path.exists();
        let opened = OpenOptions::new().append(true).create(true).open(path);
        opened.with_context(|| cannot_write(path))?;
        if !existed {
            // Through a dangling link, the new file is not at `path` itself.
            created.extend(path.canonicalize());
        }
        for other in &taken {
            let used = if *other == Path::new("-") { Handle::stdin() } else { Handle::from_path(other) };
            ensure!(
                used.ok() != Some(Handle::from_path(path)?),
                "writing {} would overwrite {}, which this command also uses; choose another name",
                path.display(),
                other.display()
            );
        }
        let mut start = Vec::new();
        File::open(path)?.take(512).read_to_end(&mut start)?;
        ensure!(
            start.is_empty() || start.windows(sign.len()).any(|bytes| bytes == *sign),
            "writing {} would overwrite a file that is not {kind}; choose another name, or delete it first",
            path.display()
        );
        taken.push(path);
        Ok(())
    });
    created.iter().try_for_each(fs::remove_file)?;
    checked
}
