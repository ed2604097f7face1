//! How long the program takes over large files, in how much memory, and how that grows.

mod figures;

use figures::{ROUNDS, peak_megabytes, report};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Writes a file of so many frames or triangles.
type Writer = fn(&mut dyn Write, u32) -> std::io::Result<()>;

fn main() {
    let cases: [(&str, &str, Writer, f64); 4] = [
        ("A million frames, our log", "analyze data.csv", our_log, 200.0),
        ("A million frames, PresentMon", "analyze data.csv", presentmon, 200.0),
        ("A million frames, CapFrameX", "analyze data.json", capframex, 200.0),
        (
            "A million triangles, binary STL",
            "--headless --frames 1 --log log.csv --model data.stl",
            sheet,
            300.0,
        ),
    ];
    for (name, arguments, write, most_megabytes) in cases {
        let folders = [100_000, 1_000_000].map(|count| {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join(arguments.rsplit(' ').next().unwrap());
            write(&mut BufWriter::new(File::create(file).unwrap()), count).unwrap();
            folder
        });
        let round = |_| folders.each_ref().map(|folder| run(arguments, folder.path()));
        let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
        report(&format!("{name}, s"), rounds.iter().map(|[_, large]| large.0), ..1.0);
        report("  peak memory, MB", rounds.iter().map(|[_, large]| large.1), ..most_megabytes);
        report(
            "  time / that of a tenth as many",
            rounds.iter().map(|[small, large]| large.0 / small.0),
            ..12.0,
        );
    }
}

/// Seconds and peak megabytes. A run's time ends with its first picture, when its log is begun.
fn run(arguments: &str, folder: &std::path::Path) -> (f64, f64) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_judder"));
    command
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let log = folder.join("log.csv");
    let _ = std::fs::remove_file(&log);
    let (start, mut peak, mut first_picture) = (Instant::now(), 0.0, None);
    let mut child = command.spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        peak = peak_megabytes(child.id()).unwrap_or(peak);
        if log.metadata().is_ok_and(|it| it.len() > 0) {
            first_picture.get_or_insert(start.elapsed());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success());
    (first_picture.unwrap_or(start.elapsed()).as_secs_f64(), peak)
}

fn frame_ms(frame: u32) -> f64 {
    16.0 + f64::from(frame.wrapping_mul(2_654_435_761) >> 12) / 1e6
}

fn our_log(file: &mut dyn Write, frames: u32) -> std::io::Result<()> {
    writeln!(
        file,
        "frame,time_s,frame_ms,step_ms,turned_deg,speed_deg_s,vsync,cap_fps,strategy,shown,display_ms,latency_ms"
    )?;
    (1..=frames).try_for_each(|frame| {
        let (ms, seconds) = (frame_ms(frame), f64::from(frame) / 60.0);
        writeln!(
            file,
            "{frame},{seconds:.9},{ms:.6},{ms:.6},{:.6},90.000,on,,steady,yes,16.666667,{ms:.6}",
            seconds * 90.0
        )
    })
}

fn presentmon(file: &mut dyn Write, frames: u32) -> std::io::Result<()> {
    writeln!(
        file,
        "Application,ProcessID,SwapChainAddress,Runtime,SyncInterval,PresentFlags,AllowsTearing,PresentMode,Dropped,TimeInSeconds,MsBetweenPresents,MsBetweenDisplayChange,MsInPresentAPI,MsUntilRenderComplete,MsUntilDisplayed"
    )?;
    (1..=frames).try_for_each(|frame| {
        let (ms, seconds) = (frame_ms(frame), f64::from(frame) / 60.0);
        writeln!(file, "game.exe,4242,0x000001D4C0FFEE00,DXGI,1,0,0,Hardware: Independent Flip,0,{seconds:.6},{ms:.3},16.667,0.512,4.096,12.288")
    })
}

fn capframex(file: &mut dyn Write, frames: u32) -> std::io::Result<()> {
    write!(file, r#"{{"Runs":[{{"CaptureData":{{"#)?;
    for name in [
        "TimeInSeconds",
        "MsBetweenPresents",
        "MsBetweenDisplayChange",
        "MsInPresentAPI",
        "MsUntilDisplayed",
    ] {
        let values: Vec<_> = (0..frames).map(|frame| format!("{:.4}", frame_ms(frame))).collect();
        write!(file, r#""{name}":[{}],"#, values.join(","))?;
    }
    write!(file, r#""Dropped":[{}]}}}}]}}"#, vec!["false"; frames as usize].join(","))
}

/// A rippled square.
fn sheet(file: &mut dyn Write, triangles: u32) -> std::io::Result<()> {
    file.write_all(&[0; 80])?;
    file.write_all(&triangles.to_le_bytes())?;
    let side = (triangles / 2).isqrt();
    (0..triangles).try_for_each(|triangle| {
        let (x, z, far) = (triangle / 2 % side, triangle / 2 / side, triangle % 2);
        let corner = |x: u32, z: u32| [x as f32, 9.0 * (x as f32 / 20.0).sin(), z as f32];
        let numbers = [[0.0; 3], corner(x + 1, z), corner(x, z + 1), corner(x + far, z + far)];
        numbers.iter().flatten().try_for_each(|number| file.write_all(&number.to_le_bytes()))?;
        file.write_all(&[0; 2])
    })
}
