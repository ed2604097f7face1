//! Flat shapes and text as one list of triangles, in pixels from the top left.

use super::font::{Font, Glyph};
use crate::render::{OverlayVertex, Picture};
use std::fmt::{self, Display, Write};

/// More than any scene draws, so that the list never grows during a run.
const VERTICES: usize = 1 << 16;

pub type Colour = [u8; 4];
pub type Point = [f32; 2];

// The accents are from Okabe and Ito's palette, which survives every common colour blindness.
pub const TEXT: Colour = [232, 236, 244, 255];
pub const DIM: Colour = [146, 156, 176, 255];
pub const FAINT: Colour = [58, 66, 84, 255];
pub const BLUE: Colour = [86, 180, 233, 255];
pub const DEEP_BLUE: Colour = [0, 114, 178, 255];
pub const ORANGE: Colour = [230, 159, 0, 255];

#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn right(&self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(&self) -> f32 {
        self.y + self.height
    }

    pub fn centre(&self) -> Point {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }

    pub fn inset(&self, by: f32) -> Self {
        let (width, height) = ((self.width - 2.0 * by).max(0.0), (self.height - 2.0 * by).max(0.0));
        Self { x: self.x + by, y: self.y + by, width, height }
    }

    /// Takes a strip off the top and returns it.
    pub fn cut_top(&mut self, height: f32) -> Self {
        let strip = Self { height: height.min(self.height), ..*self };
        (self.y, self.height) = (strip.bottom(), self.height - strip.height);
        strip
    }

    pub fn cut_bottom(&mut self, height: f32) -> Self {
        let height = height.min(self.height);
        self.height -= height;
        Self { y: self.bottom(), height, ..*self }
    }
}

pub struct Canvas {
    pub picture: Picture,
    pub font: Font,
}

impl Canvas {
    pub fn new() -> Self {
        let picture = Picture { overlay: Vec::with_capacity(VERTICES), ..Picture::default() };
        Self { picture, font: Font::new() }
    }

    /// The height of a line of text: the unit of all layout.
    pub fn line(&self) -> f32 {
        self.font.line()
    }

    /// The width of a thin line.
    pub fn hair(&self) -> f32 {
        (self.line() / 18.0).round().max(1.0)
    }

    /// How many characters fit in `width`.
    pub fn columns(&self, width: f32) -> usize {
        (width / self.font.advance(false)) as usize
    }

    pub fn fill(&mut self, rect: Rect, colour: Colour) {
        self.quad(corners(rect), colour);
    }

    /// The corners go round the shape.
    pub fn quad(&mut self, corners: [Point; 4], colour: Colour) {
        self.push_quad(corners, [[0.5; 2]; 4], colour);
    }

    pub fn centred(&mut self, row: Rect, colour: Colour, text: impl Display) {
        self.text([row.centre()[0] - self.width_of(&text) / 2.0, row.y], colour, text);
    }

    /// Writes from `at`, the top left, and returns where more text would go.
    pub fn text(&mut self, at: Point, colour: Colour, text: impl Display) -> Point {
        self.write(at, colour, false, text)
    }

    /// As `text`, but cheaper, for a few words that are shown in every frame.
    pub fn label(&mut self, at: Point, colour: Colour, text: &'static str) -> Point {
        let ([x, y], glyph) = (at.map(f32::round), self.font.label(text));
        self.stamp([x, y], colour, glyph);
        [x + text.chars().count() as f32 * self.font.advance(false), y]
    }

    pub fn large_text(&mut self, at: Point, colour: Colour, text: impl Display) -> Point {
        self.write(at, colour, true, text)
    }

    /// Writes up to `at`, the top right, and returns where the text starts.
    pub fn text_before(&mut self, [x, y]: Point, colour: Colour, text: impl Display) -> Point {
        let start = [x - self.width_of(&text), y];
        self.text(start, colour, text);
        start
    }

    pub fn width_of(&self, text: impl Display) -> f32 {
        let mut count = 0.0;
        each_character(text, |_| count += 1.0);
        count * self.font.advance(false)
    }

    fn write(&mut self, at: Point, colour: Colour, large: bool, text: impl Display) -> Point {
        let [mut x, y] = at.map(f32::round);
        each_character(text, |character| {
            let glyph = self.font.glyph(character, large);
            self.stamp([x, y], colour, glyph);
            x += self.font.advance(large);
        });
        [x, y]
    }

    fn stamp(&mut self, [x, y]: Point, colour: Colour, glyph: Glyph) {
        let Glyph { texel, size: [width, height], offset } = glyph;
        if width > 0.0 {
            let on_screen = Rect { x: x + offset[0], y: y + offset[1], width, height };
            let in_atlas = Rect { x: texel[0], y: texel[1], width, height };
            self.push_quad(corners(on_screen), corners(in_atlas), colour);
        }
    }

    fn push_quad(&mut self, positions: [Point; 4], texels: [Point; 4], colour: Colour) {
        let vertex = |i: usize| OverlayVertex { position: positions[i], texel: texels[i], colour };
        self.picture.overlay.extend([0, 1, 2, 0, 2, 3].map(vertex));
    }
}

/// A number, or a dash if there is none.
pub struct Figure(pub Option<f64>);

impl Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some(number) => number.fmt(f),
            None => f.write_str("-"),
        }
    }
}

fn corners(rect: Rect) -> [Point; 4] {
    let (right, bottom) = (rect.right(), rect.bottom());
    [[rect.x, rect.y], [right, rect.y], [right, bottom], [rect.x, bottom]]
}

/// Formats without a `String`, so that a frame allocates nothing.
fn each_character(text: impl Display, visit: impl FnMut(char)) {
    struct Visitor<F>(F);
    impl<F: FnMut(char)> Write for Visitor<F> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.chars().for_each(&mut self.0);
            Ok(())
        }
    }
    // The visitor never fails.
    let _ = write!(Visitor(visit), "{text}");
}
