//! Outputs destroy nothing: they are checked before the work starts, and replace a file only when
//! they are whole.

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Enough of a file's start to tell its kind.
const SIGNATURE_BYTES: u64 = 512;
const NAMES_OF_STDOUT: [&str; 4] = ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
/// The status that a shell gives a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

/// The temporary file that was made last.
static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

#[derive(Clone, Copy)]
pub enum OutputKind {
    Log,
    Steps,
    Screenshot,
    Plot,
}

impl OutputKind {
    fn description(self) -> &'static str {
        match self {
            Self::Log => "a log of judder's",
            Self::Steps => "a table of steps",
            Self::Screenshot => "a PNG",
            Self::Plot => "an SVG",
        }
    }

    /// Whether a file with this start is of this kind.
    fn matches(self, start: &[u8]) -> bool {
        let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start);
        match self {
            Self::Log => start.starts_with(b"frame,time_s,frame_ms,step_ms"),
            Self::Steps => start.starts_with(b"frame_ms,per-frame_ms"),
            Self::Screenshot => start.starts_with(b"\x89PNG"),
            Self::Plot => is_svg(start),
        }
    }
}

/// An SVG that an editor has saved starts with a declaration and comments.
fn is_svg(start: &[u8]) -> bool {
    let is_element = |tag: &&[u8]| !matches!(tag.first(), None | Some(b'?' | b'!'));
    let first_element = start.split(|&byte| byte == b'<').find(is_element);
    start.starts_with(b"<") && first_element.is_some_and(|tag| tag.starts_with(b"svg"))
}

/// Fails if an output cannot be written, is a file that the command also uses, or would replace a
/// file of another kind. An output that was not asked for is `None`.
pub fn check<'a>(
    outputs: &[(&'a Option<PathBuf>, OutputKind)],
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let outputs = || outputs.iter().filter_map(|&(path, kind)| Some((path.as_ref()?, kind)));
    for (path, _) in outputs() {
        ensure!(
            !is_stdout(path),
            "{} is standard output, where the report goes; name another file",
            path.display()
        );
    }

    // Opening a pipe or a device to try it could block, or end it, so those are not checked.
    let mut in_use: Vec<&PathBuf> = inputs.into_iter().filter(|path| !is_stream(path)).collect();
    let mut trial_files = TrialFiles(Vec::new());
    for (path, kind) in outputs().filter(|(path, _)| !is_stream(path)) {
        trial_files.open(path)?;
        for other in &in_use {
            check_that_they_differ(path, other)?;
        }
        check_kind(path, kind)?;
        in_use.push(path);
    }
    Ok(())
}

/// The empty files that were made to see whether they could be. They are removed when this is dropped.
struct TrialFiles(Vec<PathBuf>);

impl TrialFiles {
    fn open(&mut self, path: &Path) -> Result<()> {
        let existed = path.exists();
        open_unless_in_use(path)?;
        if !existed {
            // Through a dangling link, the new file is not at `path` itself.
            self.0.extend(path.canonicalize());
        }
        Ok(())
    }
}

impl Drop for TrialFiles {
    fn drop(&mut self) {
        for path in &self.0 {
            // An empty file that stays does no harm: any output may replace it.
            let _ = fs::remove_file(path);
        }
    }
}

fn is_stdout(path: &Path) -> bool {
    if NAMES_OF_STDOUT.iter().any(|name| path == Path::new(name)) {
        return true;
    }
    // The shell may have sent standard output to this very file.
    path.is_file() && Handle::stdout().is_ok_and(|out| Handle::from_path(path).ok() == Some(out))
}

fn check_that_they_differ(output: &Path, other: &Path) -> Result<()> {
    let other_file =
        if other == Path::new("-") { Handle::stdin() } else { Handle::from_path(other) };
    ensure!(
        other_file.ok() != Some(Handle::from_path(output)?),
        "writing {} would overwrite {}, which this command also uses; choose another name",
        output.display(),
        other.display()
    );
    Ok(())
}

fn check_kind(path: &Path, kind: OutputKind) -> Result<()> {
    let mut start = Vec::new();
    File::open(path)?.take(SIGNATURE_BYTES).read_to_end(&mut start)?;
    ensure!(
        start.is_empty() || kind.matches(&start),
        "writing {} would overwrite a file that is not {}; choose another name, or delete it first",
        path.display(),
        kind.description()
    );
    Ok(())
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    create(path, |file| file.write_all(bytes.as_ref()))
}

/// Puts a file at `path` once `fill` has written it.
pub fn create(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    fill_and_replace(path, fill).with_context(|| cannot_write(path))
}

fn fill_and_replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    let is_dangling_link = old.is_none() && path.is_symlink();
    if is_stream(path) || is_dangling_link {
        return fill(&mut File::create(path)?);
    }

    // A link stays a link, to the new file.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    let mut new = match tempfile::Builder::new().make_in(folder, |path| File::create_new(path)) {
        // A file may be writable in a folder that is not.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            return fill(&mut File::create(path)?);
        }
        new => new?,
    };
    if let Ok(mut unfinished) = UNFINISHED.lock() {
        *unfinished = Some(new.path().into());
    }
    fill(new.as_file_mut())?;
    if let Some(old) = old {
        // Not every file system has permissions.
        let _ = new.as_file().set_permissions(old.permissions());
    }
    new.persist(&target)?;
    Ok(())
}

/// For Ctrl-C: removes the half-written file, and ends the process.
pub fn abandon_and_exit() {
    let unfinished = UNFINISHED.lock();
    if let Ok(Some(path)) = unfinished.as_deref() {
        let _ = fs::remove_file(path);
    }
    crate::stop::exit_now(INTERRUPTED);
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
    options.write(true).create(true).truncate(false);
    // A lock on Windows would keep readers out too, so there the file is shared for reading only.
    #[cfg(windows)]
    {
        const FILE_SHARE_READ: u32 = 1;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, FILE_SHARE_READ);
    }
    let file = options.open(path).with_context(|| cannot_write(path))?;
    if cfg!(unix) && !is_stream(path) {
        let is_in_use = matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        ensure!(!is_in_use, "another run is writing {}; choose another name", path.display());
    }
    Ok(file)
}

/// Whether it is a pipe or a device.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
