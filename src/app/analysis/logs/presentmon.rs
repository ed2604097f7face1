//! Every generation of PresentMon's CSV. One file mixes the frames of several swap chains.

use super::presents::{GAMES_OWN, Present, Presents};
use super::rows::Rows;
use super::trace::Trace;
use anyhow::{Result, anyhow, ensure};
use std::collections::HashMap;
use std::time::Duration;

/// Windows' compositor is in every capture, and is rarely what was being measured.
const COMPOSITOR: &[u8] = b"dwm.exe";
const MAX_STREAMS: usize = 100_000;
const MOST_NAMED: usize = 8;

#[derive(Default)]
struct Stream {
    /// Its application, process id and swap chain.
    cells: [Vec<u8>; 3],
    presents: Presents,
    rows: usize,
    /// The generated frames since the game's last.
    generated: f64,
    /// How long the last frame that was shown stayed there.
    last_stay: Option<Duration>,
    /// A bad row matters only in the stream that is chosen.
    fault: Option<anyhow::Error>,
}

pub fn read(rows: &mut Rows, process: Option<&str>) -> Result<Trace> {
    let column = |name| rows.header.column(name);
    let identity = ["application", "processid", "swapchainaddress"].map(column);
    let wait = column("cpuwait")
        .filter(|_| rows.header.is_frame_time && column("cpubusy") == Some(rows.header.time));
    let multiplier = column("framegenmultiplier");
    let [app_start, dropped, kind] = ["msbetweenappstart", "dropped", "frametype"].map(column);
    let (since_last, stayed_for) = (column("msbetweendisplaychange"), column("displayedtime"));
    let [busy, in_present, until_displayed, whole_latency] =
        ["mscpubusy", "msinpresentapi", "msuntildisplayed", "displaylatency"].map(column);

    let mut short_row = None;
    let (mut streams, mut indices, mut current) = (Vec::new(), HashMap::new(), 0);
    while rows.advance()? {
        let cells = identity.map(|column| column.map_or(&[][..], |column| rows.cell(column)));
        // Most rows are of the same stream as the row before, and need no look-up.
        if streams.get(current).is_none_or(|stream: &Stream| !stream.cells.iter().eq(cells)) {
            let (written, key) = (cells.map(Vec::from), cells.map(<[u8]>::to_ascii_lowercase));
            current = *indices.entry(key).or_insert(streams.len());
            if streams.is_empty() {
                rows.take_facts_from_row();
            }
            if current == streams.len() {
                ensure!(
                    current < MAX_STREAMS,
                    "the file is over the limit of {MAX_STREAMS} swap chains"
                );
                streams.push(Stream { cells: written, ..Stream::default() });
            }
        }
        if let Some((index, line)) = short_row.take() {
            let stream: &mut Stream = &mut streams[index];
            stream.fault.get_or_insert(anyhow!("line {line}: the row ends before its frame time"));
        }
        if rows.lacks_time() {
            short_row = Some((current, rows.line));
            continue;
        }
        let stream = &mut streams[current];
        stream.rows += 1;
        // FrameView marks no frame as generated, but says how many are shown for each of the game's.
        let generated = kind.is_some() && !rows.says(kind, &GAMES_OWN)
            || rows.number(multiplier).is_some_and(|shown| stream.generated + 1.0 < shown);
        stream.generated = if generated { stream.generated + 1.0 } else { 0.0 };
        let time = rows.time(rows.header.time, "frame time").and_then(|time| {
            Ok(time + wait.map_or(Ok(Duration::ZERO), |wait| rows.time(wait, "CPU wait"))?)
        });
        let time = match time {
            Ok(time) => time,
            Err(_) if generated && rows.says(Some(rows.header.time), &["na"]) => Duration::ZERO,
            // A first frame has nothing before it.
            Err(_) if stream.rows == 1 && rows.says(Some(rows.header.time), &["na"]) => continue,
            Err(fault) => {
                stream.fault.get_or_insert(fault);
                continue;
            }
        };

        let display = since_last.or(stayed_for).map(|it| rows.optional_time(it, "display time"));
        let after_present = rows.number(until_displayed).filter(|&ms| ms != 0.0);
        let reached_screen = display.as_ref().map(|display| {
            let has_time = !matches!(display, Ok(None));
            let never_displayed = rows.says(until_displayed, &["na", "n/a"]);
            (has_time || after_present.is_some())
                && !never_displayed
                && !rows.says(dropped, &["1", "true"])
        });
        let mut display_interval = display.unwrap_or(Ok(None));
        if since_last.is_none() && reached_screen == Some(true) {
            let stay = display_interval.as_ref().ok().copied().flatten();
            display_interval = display_interval.map(|_| stream.last_stay);
            stream.last_stay = stay;
        }
        stream.presents.add(Present {
            clock_ms: rows.clock(),
            time,
            start_to_start: app_start.and_then(|it| rows.optional_time(it, "frame time").ok()?),
            generated,
            reached_screen,
            display_interval,
            until_presented: if whole_latency.is_some() { Some(0.0) } else { rows.number(busy) },
            in_present: rows.number(in_present),
            until_displayed: rows.number(whole_latency).or(after_present),
        });
    }
    if let Some((_, line)) = short_row {
        rows.warnings.push(format!("line {line}, the last, is cut short and was dropped"));
    }
    choose(streams, process)
}

pub fn is_named(name: &str, wanted: &str) -> bool {
    let stem = |name: &str| name.to_lowercase().trim_end_matches(".exe").to_owned();
    stem(name) == stem(wanted)
}

fn choose(mut streams: Vec<Stream>, process: Option<&str>) -> Result<Trace> {
    // The sort is stable, so the first in the file wins a tie.
    streams.sort_by_key(|it| {
        (it.cells[0].eq_ignore_ascii_case(COMPOSITOR), std::cmp::Reverse(it.rows))
    });
    let chosen = streams.iter().position(|stream| process.is_none_or(|wanted| stream.is(wanted)));
    let Some(chosen) = chosen else {
        let (wanted, found) = (process.unwrap_or_default(), describe(&streams).join(", "));
        ensure!(streams.is_empty(), "no process \"{wanted}\" in this log; it has {found}");
        return Ok(Trace::default());
    };
    let stream = streams.remove(chosen);
    let [application, ..] = stream.names();
    if let Some(fault) = stream.fault {
        return Err(fault);
    }
    let mut trace = stream.presents.trace;
    trace.source.process = Some(application).filter(|name| !name.is_empty());
    trace.source.other_streams = describe(&streams);
    Ok(trace)
}

impl Stream {
    fn names(&self) -> [String; 3] {
        self.cells.each_ref().map(|cell| String::from_utf8_lossy(cell).into_owned())
    }

    fn is(&self, wanted: &str) -> bool {
        self.names().iter().any(|name| is_named(name, wanted))
    }
}

fn describe(streams: &[Stream]) -> Vec<String> {
    let one = |stream: &Stream| {
        let ([application, id, swap_chain], frames) = (stream.names(), stream.rows);
        format!("{application} (PID {id}, swap chain {swap_chain}, {frames} frames)")
    };
    let rest = (streams.len() > MOST_NAMED).then(|| format!("{} more", streams.len() - MOST_NAMED));
    streams.iter().take(MOST_NAMED).map(one).chain(rest).collect()
}
