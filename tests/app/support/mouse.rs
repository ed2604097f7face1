//! A mouse for the exact display, which moves one pixel each millisecond. So the place of a bar that
//! follows it tells, from a picture alone, how old that picture's input is.

use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use wayland_server::backend::ObjectId;

/// It crosses these pixels, and starts again. The first pixel of a row is always the background.
const LEFTMOST: usize = 1;
const PIXELS: usize = 500;
const MOVE_EVERY: i64 = 1_000_000;

#[derive(Default)]
pub struct Mouse {
    /// When each move was sent, in nanoseconds.
    moves: Vec<i64>,
    pools: HashMap<ObjectId, Arc<File>>,
    /// Each buffer's pool, and where in that its pixels start.
    buffers: HashMap<ObjectId, (Arc<File>, u64)>,
}

impl Mouse {
    pub fn has_moved(&self) -> bool {
        !self.moves.is_empty()
    }

    pub fn next_move(&self) -> i64 {
        self.moves.last().map_or(0, |last| last + MOVE_EVERY)
    }

    /// Returns its new place.
    pub fn move_at(&mut self, time: i64) -> i32 {
        self.moves.push(time);
        (LEFTMOST + (self.moves.len() - 1) % PIXELS) as i32
    }

    pub fn add_pool(&mut self, pool: ObjectId, memory: File) {
        self.pools.insert(pool, Arc::new(memory));
    }

    pub fn add_buffer(&mut self, buffer: ObjectId, pool: &ObjectId, offset: u64) {
        self.buffers.insert(buffer, (self.pools[pool].clone(), offset));
    }

    /// When the mouse was at the left edge of the bar in the picture's top row.
    pub fn move_shown_in(&self, buffer: &ObjectId) -> Option<i64> {
        let (memory, offset) = self.buffers.get(buffer)?;
        let mut row = [0; 4 * (LEFTMOST + PIXELS)];
        memory.read_exact_at(&mut row, *offset).ok()?;
        let edge = row.chunks(4).position(|pixel| pixel != &row[..4])?;
        let mut latest_first = (0..self.moves.len()).rev();
        latest_first.find(|index| LEFTMOST + index % PIXELS == edge).map(|index| self.moves[index])
    }
}
