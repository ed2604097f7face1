//! Numbers as programs, spreadsheets and people write them.

/// The number, and its decimal mark if it has one. Infinity and NaN are numbers here.
pub fn parse(cell: &[u8]) -> Option<(f64, Option<char>)> {
    if let Ok(value) = fast_float2::parse(cell) {
        return Some((value, cell.contains(&b'.').then_some('.')));
    }
    let text = std::str::from_utf8(cell)
        .ok()
        .filter(|text| text.contains(|c: char| c.is_ascii_digit()))?;
    let trimmed = text.trim_matches(|c: char| c == '"' || c.is_whitespace());
    if trimmed != text {
        return parse(trimmed.as_bytes());
    }
    // The last mark is the decimal one, unless it is repeated, as in 1,000,000.
    let last = text.chars().rfind(|&c| c == ',' || c == '.');
    let mark = last.filter(|&mark| text.matches(mark).count() == 1);
    let (whole, fraction) = mark.and_then(|mark| text.split_once(mark)).unwrap_or((text, ""));
    let groups = whole.split([',', '.', '\'', ' ', '\u{a0}', '\u{202f}']);
    if whole.is_empty() && fraction.is_empty()
        || groups.clone().skip(1).any(|group| group.len() != 3)
    {
        return None;
    }
    Some((format!("{}.{fraction}", groups.collect::<String>()).parse().ok()?, mark))
}

/// A spreadsheet pads short rows with empty cells.
pub fn without_padding(line: &[u8]) -> &[u8] {
    let end = line.iter().rposition(|byte| !b",; \t\r\n".contains(byte));
    line[..end.map_or(0, |last| last + 1)].trim_ascii_start()
}

#[cfg(test)]
mod tests {
    #[test]
    fn marks_and_groups_are_told_apart() {
        let value = |text: &str| super::parse(text.as_bytes()).map(|(value, _)| value);
        for text in ["1234.5", " \"1234,5\" ", "1,234.5", "1.234,5", "1 234,5", "1,2345E+03"] {
            assert_eq!(value(text), Some(1234.5), "{text}");
        }
        assert_eq!(value("616.035.266"), Some(616_035_266.0));
        for text in ["", ",", "1,2,3", "16.7,16.8", "16 17", "16ms", "NA"] {
            assert_eq!(value(text), None, "{text}");
        }
    }
}
