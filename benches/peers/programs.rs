//! Runs each program on the benchmark's own display, and reads its figures.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

pub const JUDDER: &str = env!("CARGO_BIN_EXE_judder");
const SCREEN_WIDTH: u64 = 1024;
/// Frames of a capped run that are left out as warm-up.
const WARM_UP: usize = 10;

/// A process that ends when dropped.
struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Self {
        let started = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        Self(started.expect("install xvfb, mesa-utils and mangohud, or run `make bench`"))
    }

    /// Of all its threads. Linux counts it in hundredths of a second.
    fn cpu_seconds(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/stat", self.0.id())).unwrap();
        let user_and_system = status.split(' ').skip(13).take(2);
        user_and_system.map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
    }

    fn first_line(&mut self) -> String {
        BufReader::new(self.0.stdout.take().unwrap()).lines().next().unwrap().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
        let _ = self.0.wait();
    }
}

pub struct Bench {
    _server: Process,
    display: String,
    folder: tempfile::TempDir,
}

impl Bench {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let options = format!(
            "-displayfd 1 -noreset -nolisten tcp -nocursor -screen 0 {SCREEN_WIDTH}x768x24 -fbdir"
        );
        let mut server =
            Process::start(Command::new("Xvfb").args(options.split(' ')).arg(folder.path()));
        Self { display: format!(":{}", server.first_line()), _server: server, folder }
    }

    fn command(&self, program: impl AsRef<OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.folder.path());
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command
    }

    /// One figure of judder's summary, by its JSON pointer.
    pub fn judder(&self, arguments: &str, figure: &str) -> f64 {
        let output = self.command(JUDDER, arguments).arg("--json").output().unwrap();
        let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        summary.pointer(figure).unwrap().as_f64().unwrap()
    }

    pub fn glxgears_fps(&self) -> f64 {
        // It prints "N frames in 5.0 seconds = 740.000 FPS".
        let line = Process::start(&mut self.command("glxgears", "-geometry 800x600")).first_line();
        line.rsplit(' ').nth(1).unwrap().parse().unwrap()
    }

    /// Its Phong scene lights each pixel, as judder does.
    pub fn glmark2_fps(&self) -> f64 {
        let mut command = self.command("glmark2", "-s 800x600 -b shading:shading=phong:duration=5");
        let output = command.output().expect("install glmark2-x11, or run `make bench`");
        // It prints "[shading] ...: FPS: 210 FrameTime: 4.762 ms".
        let text = String::from_utf8(output.stdout).unwrap();
        text.split("FPS:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
    }

    /// A run's CPU time over its frames, on Mesa's driver that draws nothing. Both programs' first
    /// number is their count of frames.
    pub fn overhead_us(&self, program: &str, arguments: &str) -> f64 {
        let mut running = Process::start(self.command(program, arguments).env("GALLIUM_NOOP", "1"));
        let mut lines = BufReader::new(running.0.stdout.take().unwrap()).lines();
        let number = |line: String| line.split([' ', ',']).find_map(|word| word.parse().ok());
        let frames: f64 = lines.find_map(|line| number(line.unwrap())).unwrap();
        1e6 * running.cpu_seconds() / frames
    }

    pub fn clear_loop_fps(&self) -> f64 {
        let mut command = self.command(std::env::current_exe().unwrap(), "clear-loop");
        Process::start(&mut command).first_line().parse().unwrap()
    }

    /// Three seconds of frame times in milliseconds, at glxgears' own size.
    pub fn judder_frames(&self, cap: f64) -> Vec<f64> {
        self.judder(
            &format!("--cap {cap} --size 300x300 --no-hud --seconds 3 --log run.csv"),
            "/frames",
        );
        column(&self.folder.path().join("run.csv"), "frame_ms")
    }

    /// The milliseconds between a program's hand-offs to the X server, for three seconds.
    pub fn hand_offs(&self, program: &str, arguments: &str) -> Vec<f64> {
        let [library, stamps] = ["libstamp.so", "stamps"].map(|name| self.folder.path().join(name));
        if !library.exists() {
            let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/stamp.rs");
            let mut build = self.command("rustc", "--edition 2024 -O --crate-type cdylib");
            assert!(build.arg(source).status().unwrap().success());
        }
        let mut command = self.command(program, arguments);
        command.env("LD_PRELOAD", library).env("MANGOHUD_CONFIG", "fps_limit=60,no_display");
        command.stdout(Stdio::null()).stderr(File::create(&stamps).unwrap());
        let running = Process(command.spawn().unwrap());
        sleep(Duration::from_secs(3));
        drop(running);
        let text = fs::read_to_string(stamps).unwrap();
        let times: Vec<f64> =
            text.lines().filter_map(|it| it.strip_prefix("put ")?.parse().ok()).collect();
        times.windows(2).skip(WARM_UP).map(|pair| (pair[1] - pair[0]) / 1e6).collect()
    }

    /// Milliseconds until something is on the screen, and peak megabytes a second later.
    pub fn start_up(&self, program: &str, arguments: &str) -> [f64; 2] {
        let mut screen = File::open(self.folder.path().join("Xvfb_screen0")).unwrap();
        let mut lit = || {
            // A row through the model, counted from the end of the file to skip its header.
            let mut row = [0; SCREEN_WIDTH as usize * 4];
            screen.seek(SeekFrom::End(-500 * row.len() as i64)).unwrap();
            screen.read_exact(&mut row).unwrap();
            row.chunks(4).any(|pixel| pixel[..3] != [0; 3])
        };
        sleep(Duration::from_millis(300));
        assert!(!lit(), "the screen should start black");
        let start = Instant::now();
        let running = Process::start(&mut self.command(program, arguments));
        while !lit() {
            assert!(start.elapsed().as_secs() < 20, "{program} drew nothing");
            sleep(Duration::from_micros(500));
        }
        let first_frame = start.elapsed();
        sleep(Duration::from_secs(1));
        [first_frame.as_secs_f64() * 1e3, crate::figures::peak_megabytes(running.0.id()).unwrap()]
    }
}

fn column(file: &Path, name: &str) -> Vec<f64> {
    let text = fs::read_to_string(file).unwrap();
    let mut lines = text.lines();
    let index = lines.find_map(|line| line.split(',').position(|cell| cell == name)).unwrap();
    lines.skip(WARM_UP).filter_map(|line| line.split(',').nth(index)?.parse().ok()).collect()
}
