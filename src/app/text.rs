//! Laying words out, for the window and for reports.

/// The lines of `text`, broken at spaces where it can be. Wrapping crates allocate, and the window
/// does this in every frame.
pub fn wrap(mut text: &str, columns: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match text.char_indices().nth(columns.max(1)) {
            Some((limit, _)) => {
                text[..limit].rfind(' ').filter(|&space| space > 0).unwrap_or(limit)
            }
            None => text.len(),
        };
        let (line, rest) = text.split_at(end);
        text = rest.trim_start();
        (!line.is_empty()).then_some(line)
    })
}

/// Such as "one, two and three".
pub fn list(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [earlier @ .., last] => format!("{} and {last}", earlier.join(", ")),
    }
}
