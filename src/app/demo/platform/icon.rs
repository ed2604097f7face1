//! The window's icon, on X11 and Windows. Wayland takes it from the desktop entry instead.

use anyhow::{Context, Result};
use std::io::Cursor;
use winit::window::Icon;

/// 8-bit RGBA, as `scripts/draw-icon` makes it.
const PNG: &[u8] = include_bytes!("../../../../assets/judder.png");

pub fn knot() -> Result<Icon> {
    let mut reader = png::Decoder::new(Cursor::new(PNG)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().context("the icon is too large")?];
    let picture = reader.next_frame(&mut pixels)?;
    Ok(Icon::from_rgba(pixels, picture.width, picture.height)?)
}
