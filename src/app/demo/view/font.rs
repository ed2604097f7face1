//! The HUD's monospaced font, baked into an atlas at the size that it is shown at.

use crate::demo::render::Atlas;
use ab_glyph::{Font as _, FontRef, ScaleFont, point};
use std::collections::HashMap;
use std::sync::Arc;

/// Baked up front, so that a steady frame never has to bake one.
const SYMBOLS: &str = "°µ·×";
const LARGE_CHARACTERS: &str = " 0123456789.-FPS";
const LARGE_SCALE: f32 = 2.0;
/// Room for all of those, and 250 more from file names and messages.
const ATLAS_COLUMNS: usize = 40;
const ATLAS_LINES: usize = 28;

/// As shares of the font's size: the width of its characters, and a comfortable height for a line.
const CHARACTER_WIDTH: f32 = 0.6;
const LINE_HEIGHT: f32 = 1.28;
/// Blending in sRGB thins light text on a dark ground. Raising coverage to this power gives the weight back.
const THICKENING: f32 = 0.75;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TextSize {
    Normal,
    Large,
}

/// A glyph's pixels in the atlas, and their place from the top left of its character cell.
#[derive(Clone, Copy, Default)]
pub struct Glyph {
    pub texel: [f32; 2],
    pub size: [f32; 2],
    pub offset: [f32; 2],
}

pub struct Font {
    face: FontRef<'static>,
    /// The em, in pixels.
    size: f32,
    pub atlas: Arc<Atlas>,
    glyphs: HashMap<(char, TextSize), Glyph>,
    /// Glyphs are packed in rows: where the next goes, and the bottom of its row so far.
    free: [usize; 2],
    row_bottom: usize,
}

impl Font {
    /// A font with nothing baked: call `resize` before use.
    pub fn new() -> Self {
        let face = FontRef::try_from_slice(dejavu::sans_mono::regular()).expect("a built-in font");
        Self {
            face,
            size: 0.0,
            atlas: Arc::default(),
            glyphs: HashMap::new(),
            free: [0; 2],
            row_bottom: 0,
        }
    }

    pub fn resize(&mut self, size: f32) {
        if size == self.size {
            return;
        }
        self.size = size;
        let width = ATLAS_COLUMNS * self.advance(TextSize::Normal) as usize;
        let mut pixels = vec![0; width * ATLAS_LINES * self.line() as usize];
        pixels[0] = u8::MAX;
        self.atlas = Arc::new(Atlas { width, pixels, version: self.atlas.version });
        // The first pixel is the solid one.
        self.free = [1, 0];
        self.row_bottom = 1;
        self.glyphs.clear();
        for character in LARGE_CHARACTERS.chars() {
            self.glyph(character, TextSize::Large);
        }
        for character in (' '..='~').chain(SYMBOLS.chars()) {
            self.glyph(character, TextSize::Normal);
        }
    }

    /// The width of a character. Whole pixels keep text sharp.
    pub fn advance(&self, size: TextSize) -> f32 {
        (self.em(size) * CHARACTER_WIDTH).round()
    }

    pub fn line(&self) -> f32 {
        (self.size * LINE_HEIGHT).round()
    }

    pub fn glyph(&mut self, character: char, size: TextSize) -> Glyph {
        if let Some(&glyph) = self.glyphs.get(&(character, size)) {
            return glyph;
        }
        let glyph = self.bake(character, size).unwrap_or_default();
        self.glyphs.insert((character, size), glyph);
        glyph
    }

    fn em(&self, size: TextSize) -> f32 {
        match size {
            TextSize::Normal => self.size,
            TextSize::Large => self.size * LARGE_SCALE,
        }
    }

    /// `None` for a blank, and once the atlas is full.
    fn bake(&mut self, character: char, size: TextSize) -> Option<Glyph> {
        let scale = self.em(size) * self.face.height_unscaled() / self.face.units_per_em()?;
        let face = self.face.as_scaled(scale);
        let position = point(0.0, face.ascent().round());
        let glyph = face.glyph_id(character).with_scale_and_position(scale, position);
        let outline = face.outline_glyph(glyph)?;
        let bounds = outline.px_bounds();
        let [left, top] = self.reserve(bounds.width() as usize, bounds.height() as usize)?;
        let atlas = Arc::make_mut(&mut self.atlas);
        outline.draw(|x, y, coverage| {
            let pixel = &mut atlas.pixels[(top + y as usize) * atlas.width + left + x as usize];
            *pixel = (coverage.max(0.0).powf(THICKENING) * 255.0) as u8;
        });
        atlas.version += 1;
        Some(Glyph {
            texel: [left as f32, top as f32],
            size: [bounds.width(), bounds.height()],
            offset: [bounds.min.x, bounds.min.y],
        })
    }

    /// The top left of a free place in the atlas.
    fn reserve(&mut self, width: usize, height: usize) -> Option<[usize; 2]> {
        if self.free[0] + width > self.atlas.width {
            self.free = [0, self.row_bottom];
        }
        let [left, top] = self.free;
        if width > self.atlas.width || (top + height) * self.atlas.width > self.atlas.pixels.len() {
            return None;
        }
        self.free[0] += width;
        self.row_bottom = self.row_bottom.max(top + height);
        Some([left, top])
    }
}
