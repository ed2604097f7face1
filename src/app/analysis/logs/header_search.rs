//! Finds where a log's rows start, and the header that says what they hold.
//!
//! # How it works
//!
//! In go the first 500 lines of a file. Out comes a `Header`, or an error that says what the file is.
//!
//! The header is seldom the first line. Tools write facts about the machine above it, and people add
//! titles, which may use the same words:
//!
//! ```text
//! Frame time (ms)             a title: it could be a header, but has only one column
//! os,cpu,gpu                  no frame times, so it is no header
//! Linux,A CPU,A GPU
//! fps,frametime,elapsed       the header: a known format, with the most columns
//! 60.1,16640,100000000
//! ```
//!
//! So every line is tried as a header, with each delimiter, and the best is kept. A tool's own format
//! beats plain CSV, and then more columns beat fewer. That works because a title is always narrower than
//! its table, and a row of numbers has no names to be recognised by.
//!
//! There are two ways to have no header. If `--column` gives a number, the rows start at the first line
//! with a number in that column. Failing all else, a file with one number a line is a *bare column*.

use super::cells::{DELIMITERS, NOT_TIMES, RATE_WORDS, Splitter};
use super::cells::{is_a_rate, plain_name, without_padding};
use super::header::{Header, RowsStart};
use super::number;
use super::options::{REMEDY, ReadingOptions};
use super::trace::Format;
use anyhow::{Context, Result, bail, ensure};

/// The header, or the first number of a bare column, must be within this many lines.
const MOST_LINES: u64 = 500;
/// Above a bare column, these words show it not to be milliseconds.
const OTHER_UNITS: [&str; 12] = [
    "s",
    "sec",
    "secs",
    "second",
    "seconds",
    "us",
    "µs",
    "μs",
    "usec",
    "microseconds",
    "ns",
    "nanoseconds",
];
/// What a tool's summary says, as `plain_name` gives it.
const SUMMARY_WORDS: [&str; 3] = ["averagefps", "avgfps", "timemsminmaxavg"];
/// A table with one of these columns has a row for each frame, whatever else it says.
const FRAME_COLUMNS: [&str; 8] =
    ["frame", "framenumber", "frameindex", "frametime", "dt", "delta", "deltatime", "ms"];

/// The caller may skip such a file, or name the one to pass instead.
#[derive(Debug)]
pub struct IsSummary;

impl std::fmt::Display for IsSummary {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("this is a tool's summary, which holds no frames")
    }
}

/// One of the file's first lines.
#[derive(Clone, Copy)]
struct HeadLine<'a> {
    text: &'a [u8],
    /// Where the rows start if this is the first of them, and if this is their header.
    start: RowsStart,
    end: RowsStart,
}

/// `head` is the start of the file, and `newline` is the byte that ends its lines.
pub fn find(head: &[u8], newline: u8, options: &ReadingOptions) -> Result<Header> {
    let lines = first_lines(head, newline);
    if let Some(header) = best_header(&lines, &DELIMITERS, options)? {
        ensure!(
            options.unit.is_none() || options.column.is_some(),
            "--unit needs --column here, as the unit of {} is known",
            header.time_name
        );
        return Ok(header);
    }

    ensure!(!head.iter().all(|byte| b" \t\r\n,;".contains(byte)), "the file is empty");
    ensure!(!head.contains(&0), "this is a binary file, not a log; export the capture as CSV");
    ensure!(!is_summary(head, newline), IsSummary);
    let searched = format!("(a header must be in the first {MOST_LINES} lines)");
    if let Some(name) = &options.column {
        // Titles and names have spaces too, so these part the cells only if nothing else does.
        let among_words = best_header(&lines, b" ", options)?;
        let is_a_number = name.parse::<usize>().is_ok();
        return among_words
            .filter(|_| is_a_number)
            .with_context(|| format!("there is no column \"{name}\" {searched}"));
    }
    match bare_column(&lines, options)? {
        Some(header) => Ok(header),
        None if has_only_rates(&lines) => bail!(NOT_TIMES),
        None => bail!("found no frame times that judder knows {searched}; {REMEDY}"),
    }
}

fn first_lines(head: &[u8], newline: u8) -> Vec<HeadLine<'_>> {
    let mut lines = Vec::new();
    let mut start = RowsStart::default();
    for text in head.split_inclusive(|&byte| byte == newline).take(MOST_LINES as usize) {
        let end = RowsStart { bytes: start.bytes + text.len(), lines: start.lines + 1 };
        lines.push(HeadLine { text, start, end });
        start = end;
    }
    lines
}

fn best_header(
    lines: &[HeadLine],
    delimiters: &[u8],
    options: &ReadingOptions,
) -> Result<Option<Header>> {
    let mut splitters: Vec<_> = delimiters.iter().copied().map(Splitter::new).collect();
    let candidates: Vec<(&HeadLine, Header)> = lines
        .iter()
        .filter_map(|line| Some((line, with_best_delimiter(line, &mut splitters, options)?)))
        .collect();
    // The facts above a tool's own header have numbers too, and they are no rows.
    let first_known = candidates.iter().position(|(_, header)| header.format != Format::Csv);

    let mut best: Option<Header> = None;
    for (line, header) in candidates.into_iter().skip(first_known.unwrap_or(0)) {
        let is_a_row =
            options.column.is_some() && number::parse(header.time_name.as_bytes()).is_some();
        if is_a_row {
            // The best line so far holds the names, if it has a cell for each of the row's.
            return match best.filter(|named| named.could_head(&header)) {
                Some(named) => Ok(Some(named)),
                None => without_names(header, line).map(Some),
            };
        }
        // Unreal repeats its header at the end, wider by any columns that came later.
        if header.format == Format::Unreal {
            return Ok(Some(header));
        }
        if best.as_ref().is_none_or(|best| is_better(&header, best)) {
            best = Some(header);
        }
    }
    Ok(best)
}

/// Of two that are as good, the earlier stays.
fn is_better(header: &Header, best: &Header) -> bool {
    let merit = |header: &Header| (header.format != Format::Csv, header.width());
    merit(header) > merit(best)
}

/// The delimiter that gives the most columns is the right one.
fn with_best_delimiter(
    line: &HeadLine,
    splitters: &mut [Splitter],
    options: &ReadingOptions,
) -> Option<Header> {
    let headers = splitters.iter_mut().filter_map(|it| Header::of(line.text, it, options));
    let best = headers.max_by_key(|header| {
        // But in a row of numbers that has any other delimiter, the commas are decimal ones.
        let overrules_commas =
            options.column.is_some() && header.delimiter != b',' && header.width() > 1;
        (overrules_commas, header.width())
    })?;
    Some(Header { rows_start: line.end, ..best })
}

/// The header of a table that has none, from its first row.
fn without_names(header: Header, row: &HeadLine) -> Result<Header> {
    // `16,7` could be one number or two.
    let could_be_one_number = header.time_column == 0
        && header.delimiter == b','
        && header.width() <= 2
        && !row.text.contains(&b'.');
    ensure!(
        !could_be_one_number,
        "these could be decimal commas or two columns; add a header, or leave --column out"
    );
    let time_name = format!("number {}", header.time_column + 1);
    Ok(Header { rows_start: row.start, time_name, ..header })
}

/// A summary has an average FPS. So can a log of frames, but that has a column that names them.
fn is_summary(head: &[u8], newline: u8) -> bool {
    let letters = plain_name(head);
    let cells = head.split(|byte| *byte == newline || DELIMITERS.contains(byte));
    SUMMARY_WORDS.iter().any(|word| letters.contains(word))
        && !cells.map(plain_name).any(|name| FRAME_COLUMNS.contains(&name.as_str()))
}

/// Whether the first line names a column of frame rates, and none that could be of frame times.
fn has_only_rates(lines: &[HeadLine]) -> bool {
    let cells = || lines[0].text.split(|byte| DELIMITERS.contains(byte));
    let could_be_times =
        |name: String| name.contains("frametime") || FRAME_COLUMNS.contains(&name.as_str());
    cells().any(|cell| is_a_rate(&String::from_utf8_lossy(cell)))
        && !cells().map(plain_name).any(could_be_times)
}

/// `None` if no line is a lone number.
fn bare_column(lines: &[HeadLine], options: &ReadingOptions) -> Result<Option<Header>> {
    let is_a_number = |line: &HeadLine| number::parse(without_padding(line.text)).is_some();
    let Some(index) = lines.iter().position(is_a_number) else { return Ok(None) };
    let first_row = lines[index];
    let mut above = lines[..index].iter().map(|line| without_padding(line.text));
    if let Some(title) = above.rfind(|text| !text.is_empty()) {
        check_title(&String::from_utf8_lossy(title).to_lowercase(), first_row.text, options)?;
    }
    // A comma may be a decimal one, unless it is a spreadsheet's padding.
    let is_padded = first_row.text.trim_ascii().ends_with(b",");
    Ok(Some(Header {
        format: Format::Column,
        delimiter: if is_padded { b',' } else { b';' },
        rows_start: first_row.start,
        names: vec![String::new()],
        time_name: "number 1".into(),
        unit: options.unit,
        ..Header::default()
    }))
}

/// Fails if the line above a bare column says that it is something other than milliseconds.
fn check_title(title: &str, first_row: &[u8], options: &ReadingOptions) -> Result<()> {
    // Under `a,b`, the row `1,2` is two numbers and not one.
    let has_two_columns = title.contains(',') && without_padding(first_row).contains(&b',');
    ensure!(!has_two_columns, "found no frame times that judder knows; {REMEDY}");

    let words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_just_a_name = words.len() <= 2 && !title.contains(char::is_numeric);
    ensure!(!(is_just_a_name && is_a_rate(title)), NOT_TIMES);

    let says_ms = matches!(words.last(), Some(&("ms" | "milliseconds")));
    ensure!(
        options.unit.is_some() || says_ms || !names_another_unit(title, &words),
        "the column is headed \"{title}\", which does not say frame times in milliseconds; {REMEDY}"
    );
    Ok(())
}

fn names_another_unit(title: &str, words: &[&str]) -> bool {
    // The "s" of "Ann's run" is not seconds.
    let has_possessive = title.contains("'s");
    let mut follows_a_number = false;
    for word in words {
        let is_time = OTHER_UNITS.contains(word) && !has_possessive;
        let is_rate = RATE_WORDS.iter().any(|rate| word.starts_with(rate) || word.ends_with(rate));
        // "Run at 60 FPS" says nothing of the column.
        if (is_time || is_rate) && !follows_a_number {
            return true;
        }
        follows_a_number = word.parse::<u64>().is_ok();
    }
    false
}
