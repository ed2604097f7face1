//! The sizes, colours and type that all plots share. Sizes are in pixels.

use plotters::coord::Shift;
use plotters::prelude::*;

pub const WIDTH: u32 = 1000;
pub const MARGIN: i32 = 16;
pub const LINE_HEIGHT: i32 = 20;
/// The viewer chooses the font, so this is the mean width in a wide one.
pub const CHARACTER_WIDTH: i32 = 7;

pub const INK: RGBColor = RGBColor(32, 36, 46);
pub const GREY: RGBColor = RGBColor(96, 104, 120);
pub const GRID: RGBColor = RGBColor(226, 229, 235);
pub const BLUE: RGBColor = RGBColor(0, 114, 178);
/// A slow spell is a pale band behind the lines, and a stall a dark mark above them.
pub const SLOW_SPELL: RGBColor = RGBColor(253, 236, 190);
pub const STALL: RGBColor = RGBColor(190, 40, 110);

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub fn bold(size: u32) -> TextStyle<'static> {
    ("sans-serif", size, FontStyle::Bold).into_font().color(&INK)
}

pub fn plain() -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&GREY)
}
