use super::*;
use crate::{measure::analysis::Analysis, units::millis};
use proptest::prelude::*;
use proptest::strategy::Strategy;

const OURS: &str = "frame,time_s,frame_ms,step_ms,turned_deg,speed_deg_s,vsync,cap_fps,strategy
1,0.0165,16.5,16.5,1.485,90.000,on,,steady
2,0.03375,17.25,16.9,3.006,90.000,on,,steady
3,0.06675,33,33,5.976,90.000,off,29.97,steady
";
const PRESENTMON: &str =
    "Application,ProcessID,SwapChainAddress,MsBetweenPresents,MsBetweenDisplayChange
dwm.exe,1,0x1,8,8
dwm.exe,1,0x1,8,8
game.exe,2,0x2,16.5,16
dwm.exe,1,0x1,8,8
game.exe,2,0x2,17.25,NA
dwm.exe,1,0x1,8,8
game.exe,2,0x2,33,32
";
const MANGOHUD: &str = "os,cpu,gpu\nLinux,A CPU,\nfps,frametime,elapsed
60.6,16500,100000000
57.97,17250,117250000
30.3,33000,150250000
";

fn read(bytes: impl AsRef<[u8]>) -> Result<Trace> {
    Trace::read(bytes.as_ref(), None, &|_| {})
}

#[track_caller]
fn frames_ms(bytes: impl AsRef<[u8]>) -> Vec<f64> {
    read(bytes).unwrap().frames.into_iter().map(millis).collect()
}

#[track_caller]
fn assert_refused(outcome: Result<Trace>, cause: &str) {
    let error = format!("{:#}", outcome.err().expect("an error"));
    assert!(error.contains(cause), "no {cause:?} in {error:?}");
}

#[test]
fn every_format_reads_the_same_however_it_was_saved() {
    let in_ms = MANGOHUD.replace("16500", "16.5").replace("17250", "17.25").replace("33000", "33");
    for log in
        [OURS, PRESENTMON, MANGOHUD, &in_ms, "frame_ms\n16.5\n17.25\n33\n", "16.5\n17.25\n33\n"]
    {
        let each_line = |change: fn(&str) -> String| {
            log.lines().map(|line| change(line) + "\n").collect::<String>()
        };
        let variants = [
            log.to_owned(),
            log.replace(',', ";").replace('.', ",").replace(",exe", ".exe"),
            log.replace(',', "\t"),
            log.to_uppercase(),
            log.replace(',', " , "),
            log.replace('\n', "\r\n"),
            log.replace('\n', "\r"),
            log.replace('\n', "\n\n"),
            log.trim_end().to_owned(),
            format!("\u{feff}{log}"),
            format!("My capture of 25 December\n\n{log}"),
            each_line(|line| line.rsplit(',').collect::<Vec<_>>().join(",")),
            each_line(|line| format!("\"{}\"", line.replace(',', "\", \""))),
            each_line(|line| format!("{line},,\n,,")),
        ];
        for variant in variants {
            assert_eq!(frames_ms(&variant), [16.5, 17.25, 33.0], "{variant}");
            let titled_column = variant.starts_with("My") && log.starts_with("16");
            assert_eq!(read(&variant).unwrap().warnings.len(), usize::from(titled_column));
        }
        let utf16: Vec<u8> =
            format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(frames_ms(utf16), [16.5, 17.25, 33.0]);
    }
}

#[test]
fn a_last_row_cut_anywhere_is_dropped_with_a_warning() {
    let last_row = OURS.trim_end().rfind('\n').unwrap() + 1;
    for end in last_row + 1..OURS.len() - 1 {
        let trace = read(&OURS[..end]).unwrap();
        assert_eq!(trace.frames.len(), 2, "{}", &OURS[last_row..end]);
        assert!(trace.warnings[0].contains("line 4"));
    }
    assert_eq!(frames_ms("frame,frame_ms\n1,16\n2,"), [16.0]);
}

#[test]
fn extra_cells_in_another_tools_log_get_one_warning() {
    let trace = read("Application,MsBetweenPresents\ng,16,7\ng,16,6\n").unwrap();
    assert!(
        matches!(&trace.warnings[..], [only] if only.starts_with("line 2: the row has more cells"))
    );
}

#[test]
fn a_bad_frame_time_is_an_error_with_its_line() {
    for (cell, fault) in [
        ("-1", "negative"),
        ("inf", "infinite"),
        ("NaN", "not a number"),
        ("slow", "not a number"),
        ("1e300", "limit"),
    ] {
        for newline in ["\n", "\r\n"] {
            for end in ["", "\n", "\n3,16\n"] {
                let log =
                    format!("title\nn,frame_ms\n1,16\n\n2,{cell}{end}").replace('\n', newline);
                assert_refused(read(&log), &format!("line 5: the frame time \"{cell}\" is"));
                assert_refused(read(&log), fault);
            }
        }
        assert_refused(read(format!("16\n{cell}\n")), "line 2");
    }
}

#[test]
fn what_could_be_misread_is_refused() {
    for (log, cause) in [
        ("", "empty"),
        ("\u{feff}\r\n", "empty"),
        ("\u{89}PNG\r\n\0\0", "binary"),
        ("frame_ms\n", "no frames"),
        ("a,b\n1,2\n3,4\n", "found no frame times"),
        ("fps,frametime\nNaN,16500\n", "line 2: the fps cell"),
        ("frame time (s)\n0.016\n", "milliseconds"),
        ("1,16\n2,17\n3,16\n", "two columns"),
        ("frame_ms,note\n16,a\n16,\"oops\n17,b\n18,c\n", "line 3: a quote is left open"),
        ("FPS\n60\n59\n", "milliseconds"),
        ("n,frame_ms\n1,16,5\n", "line 2: the row has more cells"),
        ("n,frame_ms\n1\n2,16\n", "line 2: the row ends"),
        ("n;frame_ms\n1;16,5\n2;1.250\n", "line 3: the frame time \"1.250\" is ambiguous"),
    ] {
        assert_refused(read(log), cause);
    }
}

#[test]
fn endless_input_is_refused() {
    for (start, filler) in
        [("", b'1'), ("frame_ms\n", b'1'), ("frame_ms\n", b'\n'), ("frame_ms\n\"", b'\n')]
    {
        assert_refused(
            Trace::read(start.as_bytes().chain(std::io::repeat(filler)), None, &|_| {}),
            "limit",
        );
    }
}

#[test]
fn each_presentmon_generation_pairs_the_last_rows_time_with_this_rows_display() {
    let ms = Duration::from_millis;
    for log in [
        "Application,msBetweenPresents,msBetweenDisplayChange,Dropped\ng,10,7,0\ng,11,0,1\ng,12,20,0\n",
        "Application,CPUBusy,CPUWait,DisplayedTime\ng,9,1,20\ng,10,1,0\ng,11,1,7\n",
        "Application,FrameTime,CPUBusy,CPUWait,DisplayedTime\ng,10,9,1,20\ng,11,9,2,NA\ng,12,9,3,7\n",
        "Application,MsBetweenPresents,MsBetweenAppStart,MsBetweenDisplayChange\ng,5,10,7\ng,5,11,NA\ng,5,12,20\n",
    ] {
        assert_eq!(
            read(log).unwrap().displayed,
            [(ms(10), Shown::No), (ms(11), Shown::after(ms(20)))]
        );
    }
}

#[test]
fn a_process_is_chosen_by_name_or_id() {
    let choose = |process| Trace::read(PRESENTMON.as_bytes(), process, &|_| {});
    assert_eq!(choose(None).unwrap().other_streams, ["dwm.exe (PID 1, swap chain 0x1, 4 frames)"]);
    for wanted in ["dwm.exe", "DWM", "1", "0x1"] {
        assert_eq!(choose(Some(wanted)).unwrap().frames.len(), 4);
    }
    assert_refused(choose(Some("doom")), "no process \"doom\" in this log; it has game.exe (PID 2");
}

#[test]
fn a_sampled_mangohud_log_is_noticed_despite_its_absurd_first_frame() {
    assert!(!read(MANGOHUD).unwrap().sampled);
    let trace =
        read("fps,frametime,elapsed\n0.001,1000000000,2e8\n500,2000,3e8\n250,4000,4e8\n").unwrap();
    assert!(trace.sampled);
    assert_eq!(trace.frames, [2, 4].map(Duration::from_millis));
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn no_bytes_make_a_reader_or_the_analysis_panic(
        log in prop::sample::select(vec!["", OURS, PRESENTMON, MANGOHUD]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![
            prop::collection::vec(any::<u8>(), 0..8),
            "[-,;.\"\n\r0-9e]{1,4}|9e9|0|NA".prop_map(String::into_bytes),
        ]), 0..6),
    ) {
        let mut bytes = log.as_bytes().to_vec();
        for (place, insert) in edits {
            let at = place.index(bytes.len() + 1);
            bytes.splice(at..(at + 1).min(bytes.len()), insert);
        }
        if let Ok(trace) = read(bytes) {
            prop_assert!(Analysis::of(&trace, Duration::ZERO).unwrap().summary.fps.average.is_finite());
        }
    }
}

#[test]
fn a_format_2_log_opens_whole_and_a_cut_anywhere_in_its_last_row_is_noticed() {
    let log = include_str!("../../../../../tests/fixtures/format-2.csv");
    let (whole, last_row) = (read(log.trim_end()).unwrap(), log.trim_end().rfind('\n').unwrap());
    assert!(whole.warnings.is_empty() && whole.frames.len() == log.lines().count() - 1);
    assert!(whole.displayed.last().unwrap().1.latency().is_some());
    for end in last_row + 2..log.len() - 1 {
        let trace = read(&log[..end]).unwrap();
        assert_eq!((trace.frames.len() + 1, trace.warnings.len()), (whole.frames.len(), 1));
    }
}
