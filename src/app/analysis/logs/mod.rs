//! Frame logs: reading anyone's, and writing ours. `docs/logs.md` describes the formats.

mod capframex;
mod clock;
mod header;
mod holes;
mod mangohud;
mod number;
mod plain;
mod presentmon;
mod presents;
mod rows;
mod system;
#[cfg(test)]
pub mod tests;
mod trace;
pub mod write;

pub use clock::SAMPLED_ADVICE;
pub use header::{Choice, IsSummary};
pub use holes::Holes;
pub use trace::{Format, Source, Trace};

use crate::console;
use anyhow::{Context, Result, ensure};
use rows::{HEAD_BYTES, MAX_BYTES, Rows, too_large};
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

/// The first bytes of gzip, zip, zstd, xz and 7z.
const PACKED: [&[u8]; 5] =
    [b"\x1f\x8b", b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"7z\xbc\xaf"];

/// `-` is standard input. Errors and warnings name the file.
pub fn open(path: &Path, choice: &Choice) -> Result<Trace> {
    let name = path.display().to_string();
    let mut trace = read_file(path, choice).with_context(|| name.clone())?;
    trace.warnings.iter().for_each(|warning| console::warn(format_args!("{name}: {warning}")));
    trace.source.file = name;
    Ok(trace)
}

fn read_file(path: &Path, choice: &Choice) -> Result<Trace> {
    if path == Path::new("-") {
        return read(std::io::stdin().lock(), choice);
    }
    ensure!(!path.is_dir(), "this is a folder; name the log files in it");
    let file = File::open(path)?;
    ensure!(file.metadata()?.len() <= MAX_BYTES, too_large());
    read(file, choice)
}

fn read(input: impl Read, choice: &Choice) -> Result<Trace> {
    let mut text = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    let mut head = Vec::new();
    text.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    ensure!(
        !PACKED.iter().any(|magic| head.starts_with(magic)),
        "the file is compressed; unpack it first"
    );

    let mut trace = if head.trim_ascii_start().starts_with(b"{") {
        ensure!(
            choice.column.is_none() && choice.unit.is_none(),
            "--column and --unit are for CSV, not JSON"
        );
        capframex::read(Cursor::new(head).chain(text))?
    } else {
        let mut rows = Rows::open(head, text, choice)?;
        let mut trace = match rows.header.format {
            Format::PresentMon => presentmon::read(&mut rows, choice.process.as_deref())?,
            Format::MangoHud => mangohud::read(&mut rows)?,
            _ => plain::read(&mut rows)?,
        };
        trace.source.system = system::describe(&rows.facts);
        (trace.source.format, trace.source.column) = (rows.header.format, rows.header.title);
        Trace { warnings: rows.warnings, ..trace }
    };
    if let Some(wanted) = &choice.process {
        let named =
            trace.source.process.as_ref().is_some_and(|name| presentmon::is_named(name, wanted));
        ensure!(
            named || trace.source.format == Format::PresentMon,
            "no process \"{wanted}\": only PresentMon logs hold several"
        );
    }
    ensure!(!trace.frames.is_empty(), "the log has a header but no frames");
    clock::check(&mut trace, choice.unit.is_some())?;
    if let Some((count, first)) = &trace.bad_display_times {
        trace.warnings.push(format!("{first}; frames not scored for such a fault: {count}"));
    }
    if !trace.shown.iter().any(|shown| shown.interval().is_some()) {
        (trace.shown, trace.measured) = Default::default();
    }
    Ok(trace)
}
