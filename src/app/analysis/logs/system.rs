//! The machine that a log came from, as the log itself tells it.

use super::cells::{Splitter, plain_name};
use crate::console::fit;

/// Each part of the machine, and what the tools call it.
const PARTS: [(&str, &[&str]); 4] = [
    ("OS", &["os", "platform"]),
    ("CPU", &["cpu", "processor"]),
    ("GPU", &["gpu", "gpu0"]),
    ("driver", &["driver", "gpudriverversion", "driverpackage", "basedriverversion"]),
];
/// In characters. No real name is longer.
const LONGEST_VALUE: usize = 80;

pub struct Fact {
    /// As `plain_name` gives it.
    name: String,
    value: String,
}

impl Fact {
    pub fn new(name: &[u8], value: &[u8]) -> Self {
        let value = String::from_utf8_lossy(value);
        Self {
            name: plain_name(name),
            value: value.trim_matches([' ', '"', ',', ';', '\r']).into(),
        }
    }
}

/// From the lines above the header.
pub fn above_header(text: &[u8], newline: u8, delimiter: u8) -> Vec<Fact> {
    let lines = || text.split(|&byte| byte == newline);
    let mut facts: Vec<Fact> = lines().filter_map(from_comment).collect();

    // MangoHud writes a row of names that starts with `os`, and then a row of values.
    let mut splitter = Splitter::new(delimiter);
    let mut rows = lines().map(|line| splitter.split(line));
    let names = rows.find(|cells| cells.get(0).is_some_and(|first| plain_name(first) == "os"));
    if let Some(names) = names
        && let Some(values) = rows.next()
    {
        facts.extend(names.iter().zip(&values).map(|(name, value)| Fact::new(name, value)));
    }
    facts
}

/// CapFrameX writes `//name=value`.
fn from_comment(line: &[u8]) -> Option<Fact> {
    let comment = line.strip_prefix(b"//")?;
    let equals = comment.iter().position(|&byte| byte == b'=')?;
    Some(Fact::new(&comment[..equals], &comment[equals + 1..]))
}

/// Empty if the log tells nothing.
pub fn describe(facts: &[Fact]) -> String {
    // OCAT's `GPU #` has the same plain name as its `GPU`, and holds only a number.
    let is_filled_in =
        |fact: &&Fact| !fact.value.chars().all(|c| c.is_ascii_digit()) && fact.value != "NA";
    let fact_named = |name: &&str| facts.iter().filter(is_filled_in).find(|it| it.name == *name);
    let mut known = Vec::new();
    for (part, names) in PARTS {
        if let Some(fact) = names.iter().find_map(fact_named) {
            known.push(format!("{part} {}", fit(&fact.value, LONGEST_VALUE)));
        }
    }
    known.join("; ")
}

#[cfg(test)]
mod tests {
    use crate::analysis::logs::tests::{MANGOHUD, OURS, read};

    #[test]
    fn the_logs_own_line_about_the_machine_is_kept() {
        for (log, system) in [
            (MANGOHUD, "OS Linux; CPU A CPU"),
            ("//OS=Windows\n//GPU=A, B\nMsBetweenPresents\n16\n", "OS Windows; GPU A, B"),
            ("Application,GPU,CPU,MsBetweenPresents\ng,A GPU,NA,16\n", "GPU A GPU"),
            (
                r#"{"Info":{"GPUDriverVersion":"1.2"},"Runs":[{"CaptureData":{"MsBetweenPresents":[16]}}]}"#,
                "driver 1.2",
            ),
            (OURS, ""),
        ] {
            assert_eq!(read(log).unwrap().source.system, system);
        }
    }
}
