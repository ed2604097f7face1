//! The machine that a log came from, as the log itself tells it.

use super::header::plain_name;

/// Each part of the machine, and what the tools call it.
const PARTS: [(&str, &[&str]); 4] = [
    ("OS", &["os", "platform"]),
    ("CPU", &["cpu", "processor"]),
    ("GPU", &["gpu", "gpu0"]),
    ("driver", &["driver", "gpudriverversion", "driverpackage", "basedriverversion"]),
];

/// A name as `plain_name` gives it, and its value.
pub type Fact = (String, String);

pub fn fact(name: &[u8], value: &[u8]) -> Fact {
    let value = String::from_utf8_lossy(value);
    (plain_name(name), value.trim_matches([' ', '"', ',', ';', '\r']).into())
}

/// From the lines above the header: CapFrameX's `//name=value`, or MangoHud's row of names and row of values.
pub fn above_header(text: &[u8], newline: u8, delimiter: u8) -> Vec<Fact> {
    let lines = || text.split(|&byte| byte == newline);
    let commented = lines().filter_map(|line| {
        let equals =
            line.iter().position(|&byte| byte == b'=').filter(|_| line.starts_with(b"//"))?;
        Some(fact(&line[..equals], &line[equals + 1..]))
    });
    let cells = super::header::splitter(delimiter);
    let mut from_names =
        lines().map(cells).skip_while(|names| names.get(0).is_none_or(|it| plain_name(it) != "os"));
    let (names, values) = from_names.next().zip(from_names.next()).unwrap_or_default();
    commented.chain(names.iter().zip(&values).map(|(name, value)| fact(name, value))).collect()
}

/// Empty if the log tells nothing.
pub fn describe(facts: &[Fact]) -> String {
    let value = |name: &&str| {
        facts.iter().find(|(it, value)| it == name && !["", "NA"].contains(&value.as_str()))
    };
    let known = PARTS.iter().filter_map(|(part, names)| {
        Some(format!("{part} {}", crate::console::fit(&names.iter().find_map(value)?.1, 80)))
    });
    known.collect::<Vec<_>>().join("; ")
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
