//! Every generation of PresentMon's CSV. One file mixes the frames of several swap chains.

use super::rows::Rows;
use super::{Format, Trace};
use crate::timing::Shown;
use crate::units::millis;
use anyhow::{Result, bail, ensure};
use std::collections::HashMap;
use std::time::Duration;

/// Windows' compositor is in every capture, and is rarely what was being measured.
const COMPOSITOR: &[u8] = b"dwm.exe";
const MAX_STREAMS: usize = 100_000;
const MOST_NAMED: usize = 8;

struct Stream {
    /// Its application, process id and swap chain.
    cells: [Vec<u8>; 3],
    trace: Trace,
    /// The last row's time from its own start to the next frame's: that frame's measured time.
    next_measured: Option<Duration>,
    /// The display cell of the last row that was shown.
    last_shown: Option<Duration>,
    last_in_present: f64,
}

pub fn read(rows: &mut Rows, process: Option<&str>) -> Result<Trace> {
    let column = |name| rows.header.column(name);
    let identity = ["application", "processid", "swapchainaddress"].map(column);
    let wait = column("cpuwait").filter(|_| column("cpubusy") == Some(rows.header.time));
    let (app_start, dropped) = (column("msbetweenappstart"), column("dropped"));
    let (since_last, stayed_for) = (column("msbetweendisplaychange"), column("displayedtime"));
    let [busy, in_present, until_displayed, whole_latency] =
        ["mscpubusy", "msinpresentapi", "msuntildisplayed", "displaylatency"].map(column);

    let (mut streams, mut indices, mut current) = (Vec::new(), HashMap::new(), 0);
    while rows.advance()? {
        let cells = identity.map(|column| column.map_or(&[][..], |column| rows.cell(column)));
        // Most rows are of the same stream as the row before, and need no look-up.
        if streams.get(current).is_none_or(|stream: &Stream| !stream.cells.iter().eq(cells)) {
            let key = cells.map(<[u8]>::to_ascii_lowercase);
            current = *indices.entry(key).or_insert(streams.len());
            if current == streams.len() {
                ensure!(
                    current < MAX_STREAMS,
                    "the file is over the limit of {MAX_STREAMS} swap chains"
                );
                let (cells, trace) = (cells.map(Vec::from), Trace::new(Format::PresentMon));
                streams.push(Stream {
                    cells,
                    trace,
                    next_measured: None,
                    last_shown: None,
                    last_in_present: 0.0,
                });
            }
        }
        let stream = &mut streams[current];

        let mut frame = rows.time(rows.header.time, "frame time")?;
        frame += wait.map_or(Ok(Duration::ZERO), |wait| rows.time(wait, "CPU wait"))?;
        stream.trace.frames.push(frame);

        let Some(display) = since_last.or(stayed_for) else { continue };
        let display = rows
            .optional_time(display, "display time")?
            .filter(|_| rows.number(dropped) != Some(1.0));
        // From the start of the frame: the time until it was presented, and from then on.
        let until_presented = rows.number(busy).unwrap_or(millis(frame) - stream.last_in_present);
        stream.last_in_present = rows.number(in_present).unwrap_or(0.0);
        let latency = rows
            .number(whole_latency)
            .or_else(|| Some(until_presented + rows.number(until_displayed)?))
            .and_then(|ms| Duration::try_from_secs_f64(ms / 1e3).ok());
        let shown = match (display, stream.last_shown) {
            (None, _) => Shown::No,
            // The frames since the last one shown began before the capture did.
            (Some(_), None) => Shown::Yes { interval: None, latency },
            (Some(own), Some(previous)) => Shown::Yes {
                interval: Some(if since_last.is_some() { own } else { previous }),
                latency,
            },
        };
        stream.last_shown = display.or(stream.last_shown);
        let start_to_start =
            app_start.map_or(Ok(None), |column| rows.optional_time(column, "frame time"))?;
        if let Some(measured) = stream.next_measured.replace(start_to_start.unwrap_or(frame)) {
            stream.trace.displayed.push((measured, shown));
        }
    }
    choose(streams, process)
}

fn choose(mut streams: Vec<Stream>, process: Option<&str>) -> Result<Trace> {
    // The sort is stable, so the first in the file wins a tie.
    streams.sort_by_key(|it| {
        (it.cells[0].eq_ignore_ascii_case(COMPOSITOR), std::cmp::Reverse(it.trace.frames.len()))
    });
    let chosen = streams.iter().position(|stream| process.is_none_or(|wanted| stream.is(wanted)));
    let Some(chosen) = chosen else {
        match process {
            Some(wanted) if !streams.is_empty() => {
                bail!(
                    "no process \"{wanted}\" in this log; it has {}",
                    describe(&streams).join(", ")
                )
            }
            _ => return Ok(Trace::new(Format::PresentMon)),
        }
    };
    let stream = streams.remove(chosen);
    let [application, ..] = stream.names();
    let process = Some(application).filter(|name| !name.is_empty());
    Ok(Trace { process, other_streams: describe(&streams), ..stream.trace })
}

impl Stream {
    fn names(&self) -> [String; 3] {
        self.cells.each_ref().map(|cell| String::from_utf8_lossy(cell).into_owned())
    }

    fn is(&self, wanted: &str) -> bool {
        let stem = |name: &str| name.to_lowercase().trim_end_matches(".exe").to_owned();
        self.names().iter().any(|name| stem(name) == stem(wanted))
    }
}

fn describe(streams: &[Stream]) -> Vec<String> {
    let one = |stream: &Stream| {
        let ([application, id, swap_chain], frames) = (stream.names(), stream.trace.frames.len());
        format!("{application} (PID {id}, swap chain {swap_chain}, {frames} frames)")
    };
    let rest = (streams.len() > MOST_NAMED).then(|| format!("{} more", streams.len() - MOST_NAMED));
    streams.iter().take(MOST_NAMED).map(one).chain(rest).collect()
}
