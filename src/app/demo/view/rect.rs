//! Places in the picture, in pixels from the top left. Layout cuts strips off a rectangle.

pub type Point = [f32; 2];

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
        let width = (self.width - 2.0 * by).max(0.0);
        let height = (self.height - 2.0 * by).max(0.0);
        Self { x: self.x + by, y: self.y + by, width, height }
    }

    /// Without this share of its height at the top, and as much at the bottom.
    pub fn inset_height(&self, share: f32) -> Self {
        let by = (share * self.height).round();
        Self { y: self.y + by, height: self.height - 2.0 * by, ..*self }
    }

    /// Takes a strip off the top and returns it.
    pub fn cut_top(&mut self, height: f32) -> Self {
        let strip = Self { height: height.min(self.height), ..*self };
        self.y += strip.height;
        self.height -= strip.height;
        strip
    }

    pub fn cut_bottom(&mut self, height: f32) -> Self {
        let height = height.min(self.height);
        self.height -= height;
        Self { y: self.bottom(), height, ..*self }
    }
}
