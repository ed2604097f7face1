//! Runs the program in a scratch folder, with a time limit, and reads what it leaves.

mod displays;
mod exact_display;
mod files;

pub use displays::{Xvfb, on_vsync_display, on_x11_monitors};
pub use exact_display::{Commit, Panel};
pub use files::{Log, Picture, svg_texts};

use serde_json::Value;
use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub const JUDDER: &str = env!("CARGO_BIN_EXE_judder");
/// Only a test that hangs comes near this, however busy the machine is.
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// A scratch folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `program` in the scratch folder, with no display and its output kept.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("JUDDER", JUDDER).stdin(Stdio::null());
        // Several tests run at once, so the software renderer needs no threads of its own.
        command.env("LP_NUM_THREADS", "0");
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "vblank_mode", "__GL_SYNC_TO_VBLANK"] {
            command.env_remove(variable);
        }
        command.stdout(File::create(self.path("stdout")).unwrap());
        command.stderr(File::create(self.path("stderr")).unwrap());
        command
    }

    pub fn judder(&self, arguments: &str) -> Command {
        let mut command = self.command(JUDDER);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn start(&self, command: &mut Command) -> Running<'_> {
        Running { child: command.spawn().unwrap(), folder: self }
    }

    /// Runs a shell script on the exact display, and gives that display's own record too.
    pub fn run_on(&self, panel: Panel, script: &str) -> (Outcome, Vec<Commit>) {
        let (mut command, socket) = (self.command("sh"), self.path("wayland"));
        command.args(["-c", script]).env("WAYLAND_DISPLAY", &socket);
        panel.serve(&socket, || self.start(&mut command).finish())
    }

    pub fn shell(&self, script: &str) -> Outcome {
        self.start(self.command("bash").args(["-c", script])).finish()
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.start(&mut self.judder(arguments)).finish()
    }
}

pub struct Running<'a> {
    child: Child,
    folder: &'a Folder,
}

impl Running<'_> {
    /// Waits until `run.csv` has rows and passes `test`, and returns the log so far.
    #[track_caller]
    pub fn logs(&self, what: &str, test: impl Fn(&Log) -> bool) -> Log {
        wait_for(what, || Log::so_far(self.folder, "run.csv").filter(&test))
    }

    /// Waits until `run.csv` has so many more rows than it has now.
    #[track_caller]
    pub fn logs_more_frames(&self, count: usize) {
        let before = self.logs("a first row", |_| true).rows.len();
        self.logs("more rows", |log| log.rows.len() >= before + count);
    }

    pub fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    pub fn finish(mut self) -> Outcome {
        let status = wait_for("the program to end", || self.child.try_wait().unwrap()).code();
        let (stdout, stderr) = (self.folder.read("stdout"), self.folder.read("stderr"));
        assert!(!stderr.contains("panicked"), "{stderr}");
        Outcome { status, stdout, stderr }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn text(&self) -> &str {
        assert_eq!(self.status, Some(0), "{self:?}");
        &self.stdout
    }

    /// judder's own errors and warnings, without whatever the driver prints.
    pub fn complaints(&self) -> Vec<&str> {
        let is_ours = |line: &&str| line.starts_with("error: ") || line.starts_with("warning: ");
        self.stderr.lines().filter(is_ours).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap()
    }

    #[track_caller]
    pub fn assert_fails(&self, status: i32, cause: &str) {
        assert_eq!(self.status, Some(status), "{self:?}");
        assert!(self.stderr.contains(cause), "no {cause:?} in {self:?}");
    }
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < TIME_LIMIT, "timed out waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The path of an example's program.
pub fn example(name: &str) -> String {
    let path = std::path::Path::new(JUDDER).with_file_name("examples").join(name);
    assert!(path.exists(), "run `cargo build --examples`, or plain `cargo test`");
    path.to_str().unwrap().into()
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, margin: f64) {
    assert!((value - expected).abs() <= margin, "{value} is not within {margin} of {expected}");
}
