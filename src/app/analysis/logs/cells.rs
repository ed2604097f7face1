//! The cells of a single line, and the names of columns.

use csv::ByteRecord;
use std::io::{Cursor, SeekFrom};

/// With one column they all do as well, and the last is taken: it must not be a decimal comma.
pub const DELIMITERS: [u8; 4] = *b",|\t;";
/// A name that ends in one of these words, or has one of these phrases, is that of a frame rate.
pub const RATE_WORDS: [&str; 3] = ["fps", "hz", "rate"];
const RATE_PHRASES: [&str; 3] = ["fps", "framerate", "framespersec"];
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
    let plain = plain_name(name.as_bytes()).replace("realtime", "");
    let is_in_ms =
        name.split(|c: char| !c.is_alphabetic()).any(|word| word.eq_ignore_ascii_case("ms"));
    let names_a_time = plain.contains("time") || is_in_ms;
    // `frame_144hz` says what screen it was, and not what the column holds.
    let is_a_unit = |word: &&str| {
        plain.strip_suffix(word).is_some_and(|rest| !rest.ends_with(char::is_numeric))
    };
    let names_a_rate = RATE_PHRASES.iter().any(|phrase| plain.contains(phrase))
        || RATE_WORDS.iter().any(is_a_unit);
    names_a_rate && !names_a_time
}

/// A spreadsheet pads short rows with empty cells.
pub fn without_padding(line: &[u8]) -> &[u8] {
    let last = line.iter().rposition(|byte| !b",; \t\r\n".contains(byte));
    line[..last.map_or(0, |last| last + 1)].trim_ascii_start()
}
