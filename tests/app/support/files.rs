//! Readers for what the program writes, independent of its own.

use super::Folder;

pub struct Log {
    columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Log {
    pub fn read(folder: &Folder, name: &str) -> Self {
        let text = folder.read(name);
        assert!(text.ends_with('\n'), "the last row is cut short");
        Self::parse(&text)
    }

    /// The whole rows of a log that is still being written, once it has any.
    pub fn so_far(folder: &Folder, name: &str) -> Option<Self> {
        let text = std::fs::read_to_string(folder.path(name)).ok()?;
        Some(Self::parse(text.rsplit_once('\n')?.0)).filter(|log| !log.rows.is_empty())
    }

    fn parse(text: &str) -> Self {
        let mut lines = text.lines().map(|line| line.split(',').map(String::from).collect());
        Self { columns: lines.next().unwrap(), rows: lines.collect() }
    }

    pub fn latest(&self, column: &str) -> &str {
        self.texts(column).last().unwrap()
    }

    pub fn texts(&self, column: &str) -> Vec<&str> {
        let index = self.columns.iter().position(|name| name == column).unwrap();
        self.rows.iter().map(|row| row[index].as_str()).collect()
    }

    pub fn numbers(&self, column: &str) -> Vec<f64> {
        self.texts(column).iter().map(|text| text.parse().unwrap()).collect()
    }

    /// The column's values, with each run of equal ones given once.
    pub fn changes(&self, column: &str) -> Vec<&str> {
        let mut values = self.texts(column);
        values.dedup();
        values
    }

    pub fn fps(&self) -> f64 {
        1e3 * self.rows.len() as f64 / self.numbers("frame_ms").iter().sum::<f64>()
    }
}

#[derive(PartialEq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn read(folder: &Folder, name: &str) -> Self {
        let file = std::io::Cursor::new(std::fs::read(folder.path(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes.as_chunks().0.to_vec();
        Self { width: info.width as usize, height: info.height as usize, pixels }
    }

    /// The share of rows in which something is drawn.
    pub fn height_filled(&self) -> f64 {
        let drawn = |row: &&[[u8; 3]]| row.iter().any(|&pixel| pixel != self.pixels[0]);
        self.pixels.chunks(self.width).filter(drawn).count() as f64 / self.height as f64
    }

    /// Whether anything is drawn at the top left, where the frame rate goes.
    pub fn has_text_in_its_corner(&self) -> bool {
        let mut corner = self.pixels.chunks(self.width).take(40).flat_map(|row| &row[..80]);
        corner.any(|&pixel| pixel != self.pixels[0])
    }

    /// The share of pixels that plainly differ.
    pub fn difference(&self, other: &Self) -> f64 {
        let differ = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|i| a[i].abs_diff(b[i]) > 16);
        self.pixels.iter().zip(&other.pixels).filter(differ).count() as f64
            / self.pixels.len() as f64
    }
}

/// The texts of a plot, which must be well-formed and refer to nothing outside itself.
pub fn svg_texts(folder: &Folder, name: &str) -> Vec<String> {
    let svg = folder.read(name);
    assert!(svg.len() < 1_000_000 && !["href", "NaN", "<script"].iter().any(|it| svg.contains(it)));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| Some(node.text()?.trim().to_owned())).collect()
}
