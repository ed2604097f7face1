//! The last few places of something that moves. Drawn together, they show uneven steps in a still picture.

const LENGTH: usize = 12;

#[derive(Clone, Copy, Default)]
pub struct Trail {
    /// Newest first.
    pub places: [f64; LENGTH],
}

impl Trail {
    pub fn newest(&self) -> f64 {
        self.places[0]
    }

    pub fn oldest(&self) -> f64 {
        self.places[LENGTH - 1]
    }

    pub fn push(&mut self, place: f64) {
        self.places.rotate_right(1);
        self.places[0] = place;
    }

    pub fn advance(&mut self, by: f64) {
        self.push(self.newest() + by);
    }
}
