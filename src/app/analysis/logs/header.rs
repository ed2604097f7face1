//! Finds a log's header among its first lines, and from it what wrote the log and where things are.
//! A column is used only if its meaning and its unit are known.

use super::number;
use super::trace::Format;
use anyhow::{Result, bail, ensure};
use std::io::{Cursor, SeekFrom};

/// With one column they all do as well, and the last is taken: it must not be a decimal comma.
const DELIMITERS: [u8; 4] = *b",|\t;";
/// The header, or the first number of a bare column, must be within this many lines.
const MOST_LINES: u64 = 500;
pub const NOT_TIMES: &str =
    "this column holds frame rates, and judder needs frame times, such as milliseconds";
pub const REMEDY: &str = "name the frame times and their unit, as in --column NAME --unit ms; a column with no name has its number";

/// Above a bare column, these words and parts of words show it not to be milliseconds.
const OTHER_UNITS: &str = "s sec secs second seconds us µs μs usec microseconds ns nanoseconds";
/// The columns that are a log's own clock, and their units in milliseconds.
const CLOCKS: [(&str, f64); 8] = [
    ("elapsed", 1e-6),
    ("timeinseconds", 1e3),
    ("timeinms", 1.0),
    ("cpustarttime", 1.0),
    ("cpustarttimeinms", 1.0),
    ("cpustartqpctime", 1.0),
    ("times", 1e3),
    ("timesec", 1e3),
];
const FRAME_COLUMNS: &str = "frame framenumber frameindex frametime dt delta deltatime ms";
const RATES: [&str; 3] = ["fps", "hz", "rate"];

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Unit {
    #[default]
    Ms,
    #[value(alias = "µs")]
    Us,
    Ns,
    S,
}

impl Unit {
    pub fn in_ms(self) -> f64 {
        match self {
            Self::Ms => 1.0,
            Self::Us => 1e-3,
            Self::Ns => 1e-6,
            Self::S => 1e3,
        }
    }
}

/// What the user has said of a log.
#[derive(Clone, Default, clap::Args)]
pub struct Choice {
    /// The program to take from a PresentMon log [default: the one with most frames, but dwm.exe]
    #[arg(long, value_name = "NAME|PID", help_heading = "Reading a log", hide_short_help = true)]
    pub process: Option<String>,
    /// The column of frame times in a CSV that judder does not know, by name or number
    #[arg(long, value_name = "NAME", help_heading = "Reading a log", hide_short_help = true)]
    #[arg(requires = "unit")]
    pub column: Option<String>,
    /// The unit of that column
    #[arg(long, ignore_case = true, help_heading = "Reading a log", hide_short_help = true)]
    pub unit: Option<Unit>,
}

#[derive(Default)]
pub struct Header {
    pub format: Format,
    pub delimiter: u8,
    /// Where the rows start, in bytes and in lines.
    pub length: usize,
    pub lines: u64,
    /// In lower case, with only their letters and digits.
    pub names: Vec<String>,
    /// The column of frame times, its name as written, and the unit if the user gave one.
    pub time: usize,
    pub title: String,
    pub unit: Option<Unit>,
    /// Whether that column is known to be the time from frame to frame, and not some part of it.
    pub is_frame_time: bool,
    /// The column of the log's clock, and its unit in milliseconds.
    pub clock: Option<(usize, f64)>,
}

impl Header {
    /// `head` is the start of the file, and `newline` what ends its lines.
    pub fn find(head: &[u8], newline: u8, choice: &Choice) -> Result<Self> {
        let (mut best, mut length, mut title) = (None::<Self>, 0, &b""[..]);
        let (mut first_number, mut splitters) = (None, DELIMITERS.map(|it| (it, splitter(it))));
        for (line, number) in head.split_inclusive(|&byte| byte == newline).zip(1..=MOST_LINES) {
            length += line.len();
            let headers = splitters
                .iter_mut()
                .filter_map(|(delimiter, split)| Self::of(line, split(line), *delimiter, choice));
            // Beside any other delimiter, the commas in a row of numbers are decimal ones.
            let rank = |it: &Self| {
                (choice.column.is_some() && it.delimiter != b',' && it.width() > 1, it.width())
            };
            if let Some(mut header) = headers.max_by_key(rank) {
                let is_data =
                    choice.column.is_some() && number::parse(header.title.as_bytes()).is_some();
                (header.length, header.lines) = (length, number);
                if is_data {
                    let titled = best.as_ref().is_some_and(|named| named.width() == header.width());
                    ensure!(
                        titled
                            || header.time > 0
                            || header.delimiter != b','
                            || header.width() > 2
                            || line.contains(&b'.'),
                        "these could be decimal commas or two columns; add a header, or leave --column out"
                    );
                    (header.length, header.lines) = (length - line.len(), number - 1);
                    header.title = format!("number {}", header.time + 1);
                }
                // Unreal repeats its header at the end, with any columns that came later.
                if is_data || header.format == Format::Unreal {
                    return Ok(best
                        .filter(|named| is_data && named.width() == header.width())
                        .unwrap_or(header));
                }
                // A title can look like a header, but has fewer columns. Of equals, the first wins.
                let rank = |it: &Self| (it.format != Format::Csv, it.width());
                if best.as_ref().is_none_or(|best| rank(&header) > rank(best)) {
                    best = Some(header);
                }
            }
            let cell = number::without_padding(line);
            if first_number.is_none() && number::parse(cell).is_some() {
                first_number = Some((line, length - line.len(), number - 1));
            } else if first_number.is_none() && !cell.is_empty() {
                title = cell;
            }
        }
        if let Some(header) = best {
            ensure!(
                choice.unit.is_none() || choice.column.is_some(),
                "--unit needs --column here, as the unit of {} is known",
                header.title
            );
            return Ok(header);
        }
        ensure!(!head.iter().all(|byte| b" \t\r\n,;".contains(byte)), "the file is empty");
        ensure!(!head.contains(&0), "this is a binary file, not a log; export the capture as CSV");
        ensure!(!is_summary(head, newline), IsSummary);
        let searched = format!("(a header must be in the first {MOST_LINES} lines)");
        if let Some(name) = &choice.column {
            bail!("there is no column \"{name}\" {searched}");
        }
        let Some((row, length, lines)) = first_number else {
            bail!("found no frame times that judder knows {searched}; {REMEDY}");
        };
        check_title(title, row, choice)?;
        let delimiter = if row.trim_ascii().ends_with(b",") { b',' } else { b';' };
        let (names, title) = (vec![String::new()], "number 1".into());
        let (format, unit) = (Format::Column, choice.unit);
        Ok(Self { format, delimiter, length, lines, names, title, unit, ..Self::default() })
    }

    fn of(line: &[u8], cells: csv::ByteRecord, delimiter: u8, choice: &Choice) -> Option<Self> {
        let names: Vec<String> = cells.iter().map(plain_name).collect();
        // Unreal's FPS chart has a table of percentiles, under the same names, above its frames.
        let is_other_table = line.starts_with(b"//") || names.first()? == "percentile";
        // `frame,ms` is two names, and not one with a mark in it.
        let is_unsplit = names.len() == 1
            && !line.contains(&b'"')
            && DELIMITERS.iter().any(|it| number::without_padding(line).contains(it));
        if is_other_table || is_unsplit {
            return None;
        }
        let written = |column| {
            Some(String::from_utf8_lossy(cells.get(column)?).trim().trim_matches('"').to_owned())
        };
        let known = recognise(&names);
        let time = match &choice.column {
            None => known?.1,
            Some(wanted) => match wanted.parse::<usize>() {
                Ok(number) => number.checked_sub(1)?,
                // An exact name wins over one that differs only in case or punctuation.
                Err(_) => (0..names.len())
                    .filter(|&column| names[column] == plain_name(wanted.as_bytes()))
                    .min_by_key(|&column| {
                        written(column).map(|it| (it != *wanted, !it.eq_ignore_ascii_case(wanted)))
                    })?,
            },
        };
        let (mut title, is_part) = (written(time)?, names[time] == "cpubusy");
        if is_part && choice.column.is_none() {
            title += " + CPUWait";
        }
        let is_frame_time =
            known.is_some_and(|it| it.1 == time) && !(is_part && choice.column.is_some());
        let format = known
            .map(|it| it.0)
            .filter(|&it| is_frame_time || it != Format::Fraps)
            .unwrap_or_default();
        let header = Self { format, delimiter, names, time, title, ..Self::default() };
        let clock = CLOCKS
            .iter()
            // Only MangoHud's `elapsed` is known to be in nanoseconds.
            .filter(|(name, _)| *name != "elapsed" || format == Format::MangoHud)
            .find_map(|&(name, ms)| Some((header.column(name)?, ms)))
            .filter(|_| is_frame_time);
        // Only PresentMon's capture application has both of these, and it rounds them to four digits.
        let is_rounded =
            header.column("timeinseconds").and(header.column("cpustarttime")).is_some();
        let clock = clock.filter(|_| !is_rounded);
        Some(Self { unit: choice.unit, is_frame_time, clock, ..header })
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|it| it == name)
    }
}

/// The caller may skip such a file, or name the one to pass instead.
#[derive(Debug)]
pub struct IsSummary;

impl std::fmt::Display for IsSummary {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("this is a tool's summary, which holds no frames")
    }
}

/// A summary has an average FPS. So can a log of frames, but that has a column that names them.
fn is_summary(head: &[u8], newline: u8) -> bool {
    let (letters, cells) =
        (plain_name(head), head.split(|it| *it == newline || DELIMITERS.contains(it)));
    ["averagefps", "avgfps", "timemsminmaxavg"].iter().any(|it| letters.contains(it))
        && !cells.map(plain_name).any(|cell| FRAME_COLUMNS.split(' ').any(|name| name == cell))
}

/// Gives the cells of one line at a time. A reader is slow to build, so one serves every line.
pub fn splitter(delimiter: u8) -> impl FnMut(&[u8]) -> csv::ByteRecord {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    let mut reader = builder.from_reader(Cursor::new(Vec::new()));
    move |line| {
        *reader.get_mut() = Cursor::new(line.to_vec());
        let rewound = reader.seek_raw(SeekFrom::Start(0), csv::Position::new());
        rewound.ok().and_then(|()| reader.byte_records().next()?.ok()).unwrap_or_default()
    }
}

/// Whether a column's name says that it holds frames a second.
pub fn is_a_rate(name: &str) -> bool {
    let name = plain_name(name.as_bytes());
    RATES.iter().any(|rate| name.ends_with(rate)) && !name.contains("time") && !name.contains("ms")
}

pub fn plain_name(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

fn recognise(names: &[String]) -> Option<(Format, usize)> {
    let column = |name: &str| names.iter().position(|it| it == name);
    let has = |name| column(name).is_some();
    [
        ("framems", Format::Judder, has("turneddeg") && has("vsync") && has("capfps")),
        ("framems", Format::Csv, true),
        ("msbetweenpresents", Format::PresentMon, true),
        ("frametime", Format::PresentMon, has("application") || has("processid")),
        ("cpubusy", Format::PresentMon, has("cpuwait")),
        ("frametime", Format::Unreal, has("gamethreadtime") || column("events") == Some(0)),
        ("frametime", Format::MangoHud, has("fps")),
        ("frametimems", Format::Csv, true),
        ("timems", Format::Fraps, has("frame")),
    ]
    .into_iter()
    .find_map(|(name, format, fits)| Some((format, column(name).filter(|_| fits)?)))
}

/// Fails if the line above a bare column says that it is something else.
fn check_title(title: &[u8], first_row: &[u8], choice: &Choice) -> Result<()> {
    let title = String::from_utf8_lossy(title).to_lowercase();
    // Under `a,b`, the row `1,2` is two numbers and not one.
    let two_columns = title.contains(',') && number::without_padding(first_row).contains(&b',');
    ensure!(!two_columns, "found no frame times that judder knows; {REMEDY}");
    let words: Vec<_> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    // "Run at 60 FPS" and "Ann's run" are titles, not units.
    let is_unit = |index: usize| {
        let (word, counted) = (words[index], index > 0 && words[index - 1].parse::<u64>().is_ok());
        let is_time = OTHER_UNITS.split(' ').any(|unit| unit == word) && !title.contains("'s");
        !counted
            && (is_time || RATES.iter().any(|rate| word.starts_with(rate) || word.ends_with(rate)))
    };
    ensure!(words.len() > 2 || !is_a_rate(&title) || title.contains(char::is_numeric), NOT_TIMES);
    let says_ms = matches!(words.last(), Some(&("ms" | "milliseconds")));
    ensure!(
        choice.unit.is_some() || says_ms || !(0..words.len()).any(is_unit),
        "the column is headed \"{title}\", which does not say frame times in milliseconds; {REMEDY}"
    );
    Ok(())
}
