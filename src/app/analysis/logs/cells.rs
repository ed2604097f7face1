//! The cells of a single line, and the names of columns.

use csv::ByteRecord;
use std::io::{Cursor, SeekFrom};

/// With one column they all do as well, and the last is taken: it must not be a decimal comma.
pub const DELIMITERS: [u8; 4] = *b",|\t;";
/// A name with one of these is that of a frame rate, unless it also names a time.
pub const RATE_WORDS: [&str; 3] = ["fps", "hz", "rate"];
pub const NOT_TIMES: &str = "this holds frame rates, and judder needs each frame's own time, as in milliseconds; PresentMon records that on Windows, and MangoHud on Linux";

/// Splits one line at a time. A CSV reader is slow to build, so one serves every line.
pub struct Splitter {
    pub delimiter: u8,
    reader: csv::Reader<Cursor<Vec<u8>>>,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter);
        Self { delimiter, reader: builder.from_reader(Cursor::new(Vec::new())) }
    }

    pub fn split(&mut self, line: &[u8]) -> ByteRecord {
        *self.reader.get_mut() = Cursor::new(line.to_vec());
        let mut cells = ByteRecord::new();
        // Seeking and reading in memory cannot fail.
        let _ = self.reader.seek_raw(SeekFrom::Start(0), csv::Position::new());
        let _ = self.reader.read_byte_record(&mut cells);
        cells
    }
}

/// In lower case, with only its letters and digits, so that `Frame Time (ms)` is `frametimems`.
pub fn plain_name(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Whether a column's name says that it holds frames a second, as `FPS 1(%) Low` and `avgFramerate` do.
pub fn is_a_rate(name: &str) -> bool {
    let name = name.to_lowercase();
    let words = || name.split(|c: char| !c.is_alphabetic());
    let is_rate =
        |word: &str| word.starts_with("fps") || RATE_WORDS.iter().any(|it| word.ends_with(it));
    let is_time =
        |word: &str| word.contains("time") || word.starts_with("ms") || word.ends_with("ms");
    let plain = plain_name(name.as_bytes());
    let is_spelt_out = plain.contains("framespersec") || plain.ends_with("framess");
    is_spelt_out || (words().any(is_rate) && !words().any(is_time))
}

/// A spreadsheet pads short rows with empty cells.
pub fn without_padding(line: &[u8]) -> &[u8] {
    let last = line.iter().rposition(|byte| !b",; \t\r\n".contains(byte));
    line[..last.map_or(0, |last| last + 1)].trim_ascii_start()
}
