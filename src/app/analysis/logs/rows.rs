//! A log's rows, one at a time and in bounded memory, with their line numbers.

use super::header::{self, Choice, Header, plain_name};
use super::number;
use super::system::{self, Fact};
use super::trace::Format;
use crate::frames::Strategy;
use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::ByteRecord;
use std::io::{self, Cursor, Read};
use std::time::Duration;

/// The header must start within this many bytes.
pub const HEAD_BYTES: u64 = 256 << 10;
pub const MAX_BYTES: u64 = 4 << 30;
/// Almost four days at 60 FPS.
pub const MAX_ROWS: u64 = 20_000_000;
const MAX_ROW_BYTES: usize = 1 << 20;
/// 100 days: a log can span a suspended machine.
pub const LONGEST_MS: f64 = 8.64e9;

pub fn too_large() -> String {
    let (gibibytes, millions) = (MAX_BYTES >> 30, MAX_ROWS / 1_000_000);
    format!(
        "the log is over the limit of {gibibytes} GiB or {millions} million rows; cut it into parts"
    )
}

/// Fails on a row that never ends, and remembers reaching the end of the file.
struct Guard<'a> {
    input: Box<dyn Read + 'a>,
    row_bytes: usize,
    ended: bool,
}

impl Read for Guard<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.row_bytes > MAX_ROW_BYTES {
            return Err(io::Error::other(
                "the row is over the limit of 1 MiB; is a quote left open?",
            ));
        }
        let count = self.input.read(buffer)?;
        self.row_bytes += count;
        self.ended |= count == 0;
        Ok(count)
    }
}

pub struct Rows<'a> {
    pub header: Header,
    pub warnings: Vec<String>,
    pub facts: Vec<Fact>,
    reader: csv::Reader<Guard<'a>>,
    row: ByteRecord,
    pub line: u64,
    /// The cells in the row before: rows may be shorter than the header.
    usual_width: usize,
    pub decimal_mark: Option<char>,
}

impl<'a> Rows<'a> {
    /// `head` is the first bytes of the text, and `text` the rest.
    pub fn open(mut head: Vec<u8>, text: impl Read + 'a, choice: &Choice) -> Result<Self> {
        let newline = if head.contains(&b'\n') { b'\n' } else { b'\r' };
        let endless =
            head.len() as u64 == HEAD_BYTES && !head.contains(&newline) && !head.contains(&0);
        ensure!(!endless, "line 1 is over the limit of {} KiB for a header", HEAD_BYTES >> 10);
        let header = Header::find(&head, newline, choice)?;
        ensure!(!header::is_a_rate(&header.title), header::NOT_TIMES);
        let facts = system::above_header(&head[..header.length], newline, header.delimiter);
        let input = Box::new(Cursor::new(head.split_off(header.length)).chain(text));
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(header.delimiter)
            .terminator(csv::Terminator::Any(newline))
            .buffer_capacity(64 << 10)
            .from_reader(Guard { input, row_bytes: 0, ended: false });
        Ok(Self {
            warnings: Vec::new(),
            facts,
            reader,
            row: ByteRecord::new(),
            line: header.lines,
            usual_width: header.width(),
            decimal_mark: None,
            header,
        })
    }

    /// Moves to the next row of data. False at the end.
    pub fn advance(&mut self) -> Result<bool> {
        if !self.read_filled_row()? {
            return Ok(false);
        }
        let (line, unterminated) = (self.line, self.reader.get_ref().ended);
        // An open quote swallows every row after it, and the file's last newline too.
        if unterminated
            && self.row.iter().next_back().is_some_and(|cell| cell.trim_ascii().contains(&b'\n'))
        {
            let newlines = self.row.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
            bail!("line {}: a quote is left open", line - newlines);
        }
        // In PresentMon's log a short row may be another program's.
        let lacks_time = self.lacks_time() && self.header.format != Format::PresentMon;
        if lacks_time || unterminated && self.looks_cut() {
            ensure!(!self.read_filled_row()?, "line {line}: the row ends before its frame time");
            self.warnings.push(format!("line {line}, the last, is cut short and was dropped"));
            return Ok(false);
        }
        let spills = (self.header.width()..self.row.len()).any(|it| !self.cell(it).is_empty());
        if spills && self.header.format != Format::Unreal {
            let fault = format!(
                "line {line}: the row has more cells than the header; decimal commas need quotes, or semicolons between cells"
            );
            // Other tools do write uneven rows.
            ensure!(matches!(self.header.format, Format::PresentMon | Format::MangoHud), fault);
            if self.warnings.is_empty() {
                self.warnings.push(fault);
            }
        }
        self.usual_width = self.row.len().min(self.header.width());
        Ok(true)
    }

    pub fn lacks_time(&self) -> bool {
        self.row.len() <= self.header.time
    }

    fn looks_cut(&self) -> bool {
        self.row.len() < self.usual_width
            || self.cell(self.header.time).is_empty()
            || self.header.format == Format::Judder && self.own_last_cell_is_cut()
    }

    /// A cut inside the last cell shows only in our own log, where the form of that cell is known.
    fn own_last_cell_is_cut(&self) -> bool {
        let [strategy, shown, latency] =
            ["strategy", "shown", "latencyms"].map(|name| self.header.column(name));
        match latency {
            Some(latency) if latency + 1 == self.row.len() => {
                let decimals = self.cell(latency).split(|byte| b".,".contains(byte)).nth(1);
                self.says(shown, &["yes"]) && decimals.is_none_or(|digits| digits.len() < 6)
            }
            _ => strategy.is_some() && self.strategy(strategy).is_none(),
        }
    }

    pub fn strategy(&self, column: Option<usize>) -> Option<Strategy> {
        Strategy::ALL.into_iter().rev().find(|it| self.says(column, &[it.name()]))
    }

    /// Whether the cell is one of `words`, in any letter case.
    pub fn says(&self, column: Option<usize>, words: &[&str]) -> bool {
        let cell = column.map(|column| self.cell(column));
        cell.is_some_and(|cell| words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes())))
    }

    fn read_filled_row(&mut self) -> Result<bool> {
        loop {
            self.reader.get_mut().row_bytes = 0;
            let read = self.reader.read_byte_record(&mut self.row);
            if !read.with_context(|| format!("line {}", self.line + 1))? {
                return Ok(false);
            }
            // The reader skips empty lines, but counts them if they end in a line feed.
            let position = self.reader.position();
            let counted =
                self.header.lines + position.line() - u64::from(!self.reader.get_ref().ended);
            self.line = counted.max(self.line + 1);
            if position.byte() > MAX_BYTES || position.record() > MAX_ROWS {
                bail!(too_large());
            }
            let text = self.row.as_slice().trim_ascii_start();
            // `#N/A` is a spreadsheet's error, and so is no comment.
            if !(text.is_empty()
                || text.starts_with(b"//")
                || text.starts_with(b"# ")
                || self.skip_unreal_extras()?)
            {
                return Ok(true);
            }
        }
    }

    /// Unreal ends each capture with its header again, and a row of `[name],value` pairs. An event
    /// in an ordinary row can be in brackets too.
    fn skip_unreal_extras(&mut self) -> Result<bool> {
        if self.header.format != Format::Unreal {
            return Ok(false);
        }
        let name = &self.header.names[self.header.time];
        if self.says(Some(0), &[&self.header.names[0]])
            || self.says(Some(self.header.time), &[name])
        {
            let time = self.row.iter().position(|cell| plain_name(cell) == *name);
            self.header.time = time.with_context(|| {
                format!("line {}: the next capture lacks the column", self.line)
            })?;
            self.header.names = self.row.iter().map(plain_name).collect();
            return Ok(true);
        }
        let bracketed = |column| self.cell(column).starts_with(b"[");
        let is_metadata =
            self.row.iter().any(|cell| matches!(cell, b"[HasHeaderRowAtEnd]" | b"[platform]"))
                || bracketed(0) && (bracketed(2) || self.number(Some(1)).is_none());
        if is_metadata {
            let pairs = self.row.iter().step_by(2).zip(self.row.iter().skip(1).step_by(2));
            self.facts = pairs.map(|(name, value)| system::fact(name, value)).collect();
        }
        Ok(is_metadata)
    }

    /// FrameView and OCAT name the machine in columns of their own.
    pub fn take_facts_from_row(&mut self) {
        let cells = self.header.names.iter().zip(&self.row);
        self.facts.extend(cells.map(|(name, value)| system::fact(name.as_bytes(), value)));
    }

    /// This row's reading of the log's own clock, in milliseconds.
    pub fn clock(&self) -> Option<f64> {
        let (column, unit_ms) = self.header.clock?;
        Some(self.number(Some(column)).unwrap_or(f64::NAN) * unit_ms)
    }

    /// Empty if the row ends before `column`.
    #[inline]
    pub fn cell(&self, column: usize) -> &[u8] {
        let cell = self.row.get(column).unwrap_or_default().trim_ascii();
        // After a space, the reader takes quotes for text.
        cell.strip_prefix(b"\"").and_then(|cell| cell.strip_suffix(b"\"")).unwrap_or(cell)
    }

    pub fn number(&self, column: Option<usize>) -> Option<f64> {
        number::parse(self.cell(column?)).map(|(value, _)| value).filter(|value| value.is_finite())
    }

    /// The time in `column`, which is called `what` in errors.
    pub fn time(&mut self, column: usize, what: &str) -> Result<Duration> {
        self.time_up_to(LONGEST_MS, column, what)
    }

    pub fn time_up_to(&mut self, longest_ms: f64, column: usize, what: &str) -> Result<Duration> {
        let unit = self.header.unit.filter(|_| column == self.header.time).unwrap_or_default();
        let parsed =
            number::parse(self.cell(column)).map(|(value, mark)| (value * unit.in_ms(), mark));
        let mark = parsed.and_then(|(_, mark)| mark);
        self.decimal_mark = self.decimal_mark.or(mark);
        let fault = match parsed {
            Some((..0.0, _)) => "is negative",
            Some(_) if mark.is_some() && mark != self.decimal_mark => {
                "is ambiguous, as earlier rows use the other decimal mark; save it without thousands separators"
            }
            Some((ms, _)) if ms <= longest_ms => {
                return Ok(Duration::from_nanos((ms * 1e6 + 0.5) as u64));
            }
            Some((f64::INFINITY, _)) => "is infinite",
            Some((LONGEST_MS.., _)) => "is over the limit of 100 days",
            _ => "is not a number",
        };
        let shown: String = String::from_utf8_lossy(self.cell(column)).chars().take(40).collect();
        Err(anyhow!("line {}: the {what} \"{shown}\" {fault}", self.line))
    }

    /// A time that may be absent, which an empty cell, `NA` or zero all mean.
    pub fn optional_time(&mut self, column: usize, what: &str) -> Result<Option<Duration>> {
        if self.says(Some(column), &["", "na", "n/a"]) {
            return Ok(None);
        }
        Ok(Some(self.time(column, what)?).filter(|time| !time.is_zero()))
    }
}
