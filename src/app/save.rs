//! Outputs destroy nothing: they are checked before the work starts, and replace a file only when
//! they are whole.

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// What an output is called, and how any file of its kind starts.
pub type Kind = (&'static str, &'static [u8]);
pub const LOG: Kind = ("a log of judder's", b"frame,time_s,frame_ms,step_ms");
pub const STEPS: Kind = ("a table of steps", b"frame_ms,per-frame_ms");
pub const SCREENSHOT: Kind = ("a PNG", b"\x89PNG");
pub const PLOT: Kind = ("an SVG", b"<svg");

/// The temporary file that was made last.
static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

/// For Ctrl-C. The exit status is the one that a shell gives for it.
pub fn abandon_and_exit() {
    let unfinished = UNFINISHED.lock();
    unfinished.iter().flat_map(|path| path.as_ref()).for_each(|path| _ = fs::remove_file(path));
    crate::stop::exit_now(130);
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    create(path, |file| file.write_all(bytes.as_ref()))
}

/// Opens a log, which is written as the run goes, and keeps other runs from writing it too.
pub fn start_log(path: &Path) -> Result<File> {
    let file = open_unless_in_use(path)?;
    if !is_stream(path) {
        file.set_len(0).with_context(|| cannot_write(path))?;
    }
    Ok(file)
}

fn open_unless_in_use(path: &Path) -> Result<File> {
    let mut options = OpenOptions::new();
    // A lock on Windows would keep readers out too, so there the file is shared for reading only.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
    let opened = options.write(true).create(true).truncate(false).open(path);
    let file = opened.with_context(|| cannot_write(path))?;
    let in_use = cfg!(unix)
        && !is_stream(path)
        && matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
    ensure!(!in_use, "another run is writing {}; choose another name", path.display());
    Ok(file)
}

/// Puts a file at `path` once `fill` has written it.
pub fn create(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let create = || {
        let old = fs::metadata(path).ok();
        if is_stream(path) || old.is_none() && path.is_symlink() {
            return fill(&mut File::create(path)?);
        }
        // A link stays a link, to the new file.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        let mut new = match tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
        {
            // A file may be writable in a folder that is not.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                return fill(&mut File::create(path)?);
            }
            new => new?,
        };
        UNFINISHED.lock().iter_mut().for_each(|unfinished| **unfinished = Some(new.path().into()));
        fill(new.as_file_mut())?;
        if let Some(old) = old {
            // Not every file system has permissions.
            let _ = new.as_file().set_permissions(old.permissions());
        }
        Ok(new.persist(&target).map(drop)?)
    };
    create().with_context(|| cannot_write(path))
}

fn starts_as(start: &[u8], sign: &[u8]) -> bool {
    let start = start.strip_prefix(b"\xef\xbb\xbf").unwrap_or(start);
    // An SVG that an editor has saved starts with a declaration and comments.
    let is_content = |tag: &&[u8]| !matches!(tag.first(), None | Some(b'?' | b'!'));
    let first_tag = start.split(|&byte| byte == b'<').find(is_content);
    start.starts_with(sign)
        || sign == PLOT.1
            && start.starts_with(b"<")
            && first_tag.is_some_and(|tag| tag.starts_with(b"svg"))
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
        open_unless_in_use(path)?;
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
            start.is_empty() || starts_as(&start, sign),
            "writing {} would overwrite a file that is not {kind}; choose another name, or delete it first",
            path.display()
        );
        taken.push(path);
        Ok(())
    });
    created.iter().try_for_each(fs::remove_file)?;
    checked
}
