//! The HUD's monospaced font, baked into an atlas at the size that it is shown at.

use ab_glyph::{Font as _, FontRef, ScaleFont};
use std::collections::HashMap;

/// Baked up front, so that a steady frame never has to bake one.
const SYMBOLS: &str = "°µ·×●";
const LARGE_CHARACTERS: &str = " 0123456789.-FPS";
const LARGE_SCALE: f32 = 2.0;
/// Room for all of those, and for 250 more from file names and messages.
const ATLAS_COLUMNS: usize = 32;
const ATLAS_LINES: usize = 15;

/// A glyph's pixels in the atlas, and their place from the top left of its character cell.
#[derive(Clone, Copy, Default)]
pub struct Glyph {
    pub texel: [f32; 2],
    pub size: [f32; 2],
    pub offset: [f32; 2],
}

/// Coverage, a byte a pixel. The first pixel is solid, for shapes that are not text.
#[derive(Default)]
pub struct Atlas {
    pub width: usize,
    pub pixels: Vec<u8>,
    /// Changes whenever the pixels do.
    pub version: u64,
}

pub struct Font {
    face: FontRef<'static>,
    /// The em, in pixels.
    size: f32,
    pub atlas: Atlas,
    glyphs: HashMap<(char, bool), Glyph>,
    /// Glyphs are packed in rows: where the next goes, and the bottom of its row so far.
    free: [usize; 2],
    row_bottom: usize,
}

impl Font {
    /// A font with nothing baked: call `resize` before use.
    pub fn new() -> Self {
        let face = FontRef::try_from_slice(dejavu::sans_mono::regular()).expect("a built-in font");
        let (atlas, glyphs) = Default::default();
        Self { face, size: 0.0, atlas, glyphs, free: [0; 2], row_bottom: 0 }
    }

    pub fn resize(&mut self, size: f32) {
        if std::mem::replace(&mut self.size, size) == size {
            return;
        }
        self.atlas.width = ATLAS_COLUMNS * self.advance(false) as usize;
        self.atlas.pixels = vec![0; self.atlas.width * ATLAS_LINES * self.line() as usize];
        self.atlas.pixels[0] = u8::MAX;
        (self.free, self.row_bottom) = ([1, 0], 1);
        self.glyphs.clear();
        LARGE_CHARACTERS.chars().for_each(|character| _ = self.glyph(character, true));
        (' '..='~').chain(SYMBOLS.chars()).for_each(|character| _ = self.glyph(character, false));
    }

    /// The width of a character. Whole pixels keep text sharp.
    pub fn advance(&self, large: bool) -> f32 {
        (self.em(large) * 0.6).round()
    }

    pub fn line(&self) -> f32 {
        (self.size * 1.28).round()
    }

    pub fn glyph(&mut self, character: char, large: bool) -> Glyph {
        if let Some(&glyph) = self.glyphs.get(&(character, large)) {
            return glyph;
        }
        let glyph = self.bake(character, large).unwrap_or_default();
        self.glyphs.insert((character, large), glyph);
        glyph
    }

    fn em(&self, large: bool) -> f32 {
        if large { self.size * LARGE_SCALE } else { self.size }
    }

    /// `None` for a blank, and once the atlas is full.
    fn bake(&mut self, character: char, large: bool) -> Option<Glyph> {
        let scale = self.em(large) * self.face.height_unscaled() / self.face.units_per_em()?;
        let face = self.face.as_scaled(scale);
        let outline = face.outline_glyph(face.scaled_glyph(character))?;
        let bounds = outline.px_bounds();
        let (width, height) = (bounds.width() as usize, bounds.height() as usize);
        let atlas = &mut self.atlas;
        if self.free[0] + width > atlas.width {
            self.free = [0, self.row_bottom];
        }
        let [left, top] = self.free;
        if (top + height) * atlas.width > atlas.pixels.len() {
            return None;
        }
        outline.draw(|x, y, coverage| {
            // Blending in sRGB thins light text on a dark ground; this curve gives the weight back.
            let index = (top + y as usize) * atlas.width + left + x as usize;
            atlas.pixels[index] = (coverage.max(0.0).powf(0.75) * 255.0) as u8;
        });
        atlas.version += 1;
        self.free[0] += width;
        self.row_bottom = self.row_bottom.max(top + height);
        Some(Glyph {
            texel: [left as f32, top as f32],
            size: [width as f32, height as f32],
            offset: [bounds.min.x, bounds.min.y + face.ascent().round()],
        })
    }
}
