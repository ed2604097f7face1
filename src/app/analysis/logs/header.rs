//! What a line of names says of a log: what wrote it, and where its frame times and its clock are.
//! A column is used only if its meaning and its unit are known.

use super::cells::{DELIMITERS, Splitter, plain_name, without_padding};
use super::options::{ReadingOptions, Unit};
use super::trace::Format;
use csv::ByteRecord;

/// The columns that are a log's own clock. The first that a log has is used.
const CLOCKS: [(&str, Unit); 12] = [
    ("elapsed", Unit::Ns),
    ("timeinseconds", Unit::S),
    ("timeinms", Unit::Ms),
    ("cpustarttime", Unit::Ms),
    ("cpustarttimeinms", Unit::Ms),
    ("cpustartqpctime", Unit::Ms),
    ("times", Unit::S),
    ("timesec", Unit::S),
    ("timems", Unit::Ms),
    ("timeus", Unit::Us),
    // The sign for micro, and the Greek letter.
    ("time\u{b5}s", Unit::Us),
    ("time\u{3bc}s", Unit::Us),
];

#[derive(Default)]
pub struct Header {
    pub format: Format,
    pub delimiter: u8,
    pub rows_start: RowsStart,
    /// As `plain_name` gives them.
    pub names: Vec<String>,
    /// The column of frame times, its name as written, and its unit if the user gave one.
    pub time_column: usize,
    pub time_name: String,
    pub unit: Option<Unit>,
    /// Whether that column is known to be the time from frame to frame, and not some part of it.
    pub is_frame_time: bool,
    pub clock: Option<ClockColumn>,
}

/// How much of the file comes before its rows.
#[derive(Clone, Copy, Default)]
pub struct RowsStart {
    pub bytes: usize,
    pub lines: u64,
}

#[derive(Clone, Copy)]
pub struct ClockColumn {
    pub column: usize,
    pub unit: Unit,
}

/// A format that judder knows, and the column of its frame times.
#[derive(Clone, Copy)]
struct KnownColumn {
    format: Format,
    column: usize,
}

impl Header {
    /// `None` unless the line has frame times that judder knows, or the column that the user named.
    pub fn of(line: &[u8], splitter: &mut Splitter, options: &ReadingOptions) -> Option<Self> {
        let cells = splitter.split(line);
        let names: Vec<String> = cells.iter().map(plain_name).collect();
        if !could_be_a_header(line, &names) {
            return None;
        }
        let known = recognise(&names);
        let time_column = match &options.column {
            Some(wanted) => find_column(wanted, &cells, &names)?,
            None => known?.column,
        };
        let mut time_name = as_written(&cells, time_column)?;
        let mut is_frame_time = known.is_some_and(|known| known.column == time_column);

        // PresentMon 2.0 splits a frame's time in two. Someone who names one part wants only that.
        if names[time_column] == "cpubusy" {
            if options.column.is_some() {
                is_frame_time = false;
            } else {
                time_name += " + CPUWait";
            }
        }
        let format = match known.map(|known| known.format) {
            // Only FRAPS's own column counts up from the start.
            Some(Format::Fraps) if !is_frame_time => Format::Csv,
            format => format.unwrap_or(Format::Csv),
        };
        let mut header = Self {
            format,
            delimiter: splitter.delimiter,
            names,
            time_column,
            time_name,
            unit: options.unit,
            is_frame_time,
            ..Self::default()
        };
        header.clock = header.find_clock();
        Some(header)
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// Whether `row` has as many cells. Either line may end in a delimiter, or in empty cells.
    pub fn could_head(&self, row: &Self) -> bool {
        self.filled_width() <= row.width() && row.filled_width() <= self.width()
    }

    fn filled_width(&self) -> usize {
        self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    /// The clock that the frame times should add up to.
    fn find_clock(&self) -> Option<ClockColumn> {
        // Only PresentMon's capture application has both of these, and it rounds them to four digits.
        let is_rounded =
            self.column("timeinseconds").is_some() && self.column("cpustarttime").is_some();
        // In a tool's own format, any other column is only a part of the frame.
        let is_named_so =
            self.format == Format::Csv && self.names[self.time_column].starts_with("frame");
        if is_rounded || !(self.is_frame_time || is_named_so) {
            return None;
        }
        CLOCKS
            .into_iter()
            // Only MangoHud's `elapsed` is known to be in nanoseconds.
            .filter(|&(name, _)| name != "elapsed" || self.format == Format::MangoHud)
            .find_map(|(name, unit)| Some(ClockColumn { column: self.column(name)?, unit }))
            .filter(|clock| clock.column != self.time_column)
    }
}

fn could_be_a_header(line: &[u8], names: &[String]) -> bool {
    let Some(first_name) = names.first() else { return false };
    let is_comment = line.starts_with(b"//");
    // Unreal's FPS chart has a table of percentiles, under the same names, above its frames.
    let is_other_table = first_name == "percentile";
    // `frame,ms` is two names, and not one with a mark in it.
    let has_other_delimiter = names.len() == 1
        && !line.contains(&b'"')
        && DELIMITERS.iter().any(|delimiter| without_padding(line).contains(delimiter));
    !is_comment && !is_other_table && !has_other_delimiter
}

fn recognise(names: &[String]) -> Option<KnownColumn> {
    let column = |name: &str| names.iter().position(|known| known == name);
    let has = |name| column(name).is_some();
    // The name of the frame times, the format, and what else must hold. The first that fits wins.
    let rules = [
        ("framems", Format::Judder, has("turneddeg") && has("vsync") && has("capfps")),
        ("framems", Format::Csv, true),
        ("msbetweenpresents", Format::PresentMon, true),
        ("frametime", Format::PresentMon, has("application") || has("processid")),
        ("cpubusy", Format::PresentMon, has("cpuwait")),
        ("frametime", Format::Unreal, has("gamethreadtime") || column("events") == Some(0)),
        ("frametime", Format::MangoHud, has("fps")),
        ("frametimems", Format::Csv, true),
        ("timems", Format::Fraps, has("frame")),
    ];
    let mut fitting = rules.into_iter().filter(|&(_, _, holds)| holds);
    fitting.find_map(|(name, format, _)| Some(KnownColumn { format, column: column(name)? }))
}

/// `wanted` is a name, or a number that counts from 1.
fn find_column(wanted: &str, cells: &ByteRecord, names: &[String]) -> Option<usize> {
    if let Ok(number) = wanted.parse::<usize>() {
        return number.checked_sub(1);
    }
    let plain = plain_name(wanted.as_bytes());
    let alike = || (0..names.len()).filter(|&column| names[column] == plain);
    let written = |column| as_written(cells, column).unwrap_or_default();
    // An exact name wins over one that differs in case, and that over one that differs in punctuation.
    alike()
        .find(|&column| written(column) == wanted)
        .or_else(|| alike().find(|&column| written(column).eq_ignore_ascii_case(wanted)))
        .or_else(|| alike().next())
}

fn as_written(cells: &ByteRecord, column: usize) -> Option<String> {
    let text = String::from_utf8_lossy(cells.get(column)?);
    Some(text.trim().trim_matches('"').to_owned())
}
