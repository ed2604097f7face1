//! Finds a log's header among its first lines, and from it what wrote the log and where things are.

use super::number;
use anyhow::{Result, bail};
use serde::Serialize;

/// With one column they all do as well, and the last is taken: it must not be a decimal comma.
const DELIMITERS: [u8; 4] = *b",|\t;";
/// The header, or the first number of a bare column, must be within this many lines.
const MOST_LINES: u64 = 500;
/// A lone column under one of these is not in milliseconds.
const OTHER_UNITS: [&str; 9] =
    ["fps", "hz", "s", "sec", "seconds", "us", "µs", "ns", "microseconds"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Judder,
    #[default]
    Csv,
    Column,
    /// Also OCAT and CapFrameX, which write its columns.
    PresentMon,
    MangoHud,
}

pub struct Header {
    pub format: Format,
    pub delimiter: u8,
    /// Where the rows start, in bytes and in lines.
    pub length: usize,
    pub lines: u64,
    /// In lower case, with only their letters and digits.
    names: Vec<String>,
    /// The column of frame times.
    pub time: usize,
}

impl Header {
    /// `head` is the start of the file, and `newline` what ends its lines.
    pub fn find(head: &[u8], newline: u8) -> Result<Self> {
        let lines = || {
            let mut length = 0;
            head.split_inclusive(move |&byte| byte == newline).zip(1..=MOST_LINES).map(
                move |(line, number)| {
                    length += line.len();
                    (line, length, number)
                },
            )
        };
        let named = lines().filter_map(|(line, length, lines)| {
            let headers = DELIMITERS.iter().filter_map(|&delimiter| {
                let names = names(line, delimiter);
                let (format, time) = recognise(&names)?;
                Some(Self { format, delimiter, length, lines, names, time })
            });
            headers.max_by_key(Self::width)
        });
        // A title can look like a header, but has fewer columns. Of equals, the first wins.
        if let Some(header) = named.min_by_key(|header| std::cmp::Reverse(header.width())) {
            return Ok(header);
        }
        if head.iter().all(|byte| b" \t\r\n,;".contains(byte)) {
            bail!("the file is empty");
        }
        if head.contains(&0) {
            bail!("this is a binary file, not a log; export the capture as CSV");
        }
        let mut title: &[u8] = b"";
        for (line, length, number) in lines() {
            let cell = line.trim_ascii().split(|&byte| byte == b';').next().unwrap_or_default();
            let (cell, names) = (number::without_trailing_commas(cell), names(line, b','));
            if names.iter().any(|name| name == "averagefps")
                && names.iter().any(|name| name == "1minfps")
            {
                return Err(IsSummary.into());
            }
            // Under a title such as `a,b`, the row `1,2` is two numbers and not one.
            let two_columns =
                cell.contains(&b',') && number::without_trailing_commas(title).contains(&b',');
            if number::parse(cell).is_some() && !two_columns {
                return Self::bare_column(title, line, length - line.len(), number - 1);
            }
            title = if cell.is_empty() { title } else { line.trim_ascii() };
        }
        bail!(
            "found no frame times; judder reads its own log, PresentMon, OCAT, CapFrameX and MangoHud \
             CSV, any CSV with a frame_ms column, and a bare column of milliseconds"
        )
    }

    fn bare_column(title: &[u8], first_row: &[u8], length: usize, lines: u64) -> Result<Self> {
        let title = String::from_utf8_lossy(title).to_lowercase();
        let words: Vec<_> =
            title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        // "Run at 60 FPS" is a title, not a unit.
        let counted = matches!(words[..], [.., count, _] if count.parse::<u64>().is_ok());
        if !counted && words.last().is_some_and(|unit| OTHER_UNITS.contains(unit)) {
            bail!(
                "the column is headed \"{title}\", but a bare column must be frame times in milliseconds"
            );
        }
        let delimiter = if first_row.trim_ascii().ends_with(b",") { b',' } else { b';' };
        Ok(Self {
            format: Format::Column,
            delimiter,
            length,
            lines,
            names: vec![String::new()],
            time: 0,
        })
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|it| it == name)
    }
}

/// The caller knows the file's name, and so the name of the one to pass instead.
#[derive(Debug)]
pub struct IsSummary;

impl std::fmt::Display for IsSummary {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("this is MangoHud's summary, which holds no frames")
    }
}

impl std::error::Error for IsSummary {}

fn names(line: &[u8], delimiter: u8) -> Vec<String> {
    // Column names hold no delimiters, so quotes need no parsing: they go with the punctuation.
    let plain = |cell| {
        String::from_utf8_lossy(cell).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
    };
    if line.starts_with(b"//") {
        Vec::new()
    } else {
        line.split(|&byte| byte == delimiter).map(plain).collect()
    }
}

fn recognise(names: &[String]) -> Option<(Format, usize)> {
    let column = |name: &str| names.iter().position(|it| it == name);
    let has = |name| column(name).is_some();
    let presentmon = has("application") || has("processid");
    [
        ("framems", Format::Judder, has("turneddeg") && has("vsync") && has("capfps")),
        ("framems", Format::Csv, true),
        ("msbetweenpresents", Format::PresentMon, true),
        ("frametime", Format::PresentMon, presentmon),
        ("cpubusy", Format::PresentMon, has("cpuwait")),
        ("frametime", Format::MangoHud, has("fps")),
        ("frametimems", Format::Csv, true),
    ]
    .into_iter()
    .find_map(|(name, format, fits)| Some((format, column(name).filter(|_| fits)?)))
}
