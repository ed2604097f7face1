//! A picture off screen, for headless runs and screenshots.

use super::objects::{Gl, Owned};
use super::picture::Size;
use anyhow::{Result, ensure};
use glow::{Context, HasContext};

pub struct Target {
    pub size: Size,
    framebuffer: Owned<glow::Framebuffer>,
    _attachments: [Owned<glow::Renderbuffer>; 2],
    /// The samples a pixel that the driver granted; 0 without multisampling.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only headless runs ask"))]
    pub samples: u8,
}

impl Target {
    /// Makes the target, and sends all drawing to it.
    pub fn new(gl: &Gl, size: Size, samples: u8) -> Result<Self> {
        let framebuffer = Owned::new(gl, Context::create_framebuffer, Context::delete_framebuffer)?;
        let buffer = || Owned::new(gl, Context::create_renderbuffer, Context::delete_renderbuffer);
        let attachments = [buffer()?, buffer()?];
        let uses = [
            (glow::COLOR_ATTACHMENT0, glow::RGBA8),
            (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24),
        ];
        let width = size.width as i32;
        let height = size.height as i32;
        // SAFETY: the context is current, and every object used was made here.
        let samples = unsafe {
            let samples = gl.get_parameter_i32(glow::MAX_SAMPLES).min(samples.into());
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer.id));
            for (buffer, (slot, format)) in attachments.iter().zip(uses) {
                let kind = glow::RENDERBUFFER;
                let id = Some(buffer.id);
                gl.bind_renderbuffer(kind, id);
                gl.renderbuffer_storage_multisample(kind, samples, format, width, height);
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, slot, kind, id);
            }
            ensure!(
                gl.check_framebuffer_status(glow::FRAMEBUFFER) == glow::FRAMEBUFFER_COMPLETE
                    && gl.get_error() != glow::OUT_OF_MEMORY,
                "the driver cannot make a picture of {width}x{height}; try a smaller --size or --msaa"
            );
            gl.get_parameter_i32(glow::SAMPLES) as u8
        };
        Ok(Self { size, framebuffer, _attachments: attachments, samples })
    }

    /// The pixels as RGB, top row first.
    pub fn into_pixels(self) -> Result<Vec<u8>> {
        // Samples cannot be read, so they are first merged into a plain target.
        let plain = Self::new(&self.framebuffer.gl, self.size, 0)?;
        let gl = &self.framebuffer.gl;
        let w = self.size.width as i32;
        let h = self.size.height as i32;
        let row_bytes = self.size.width as usize * 4;
        let mut pixels = vec![0; row_bytes * self.size.height as usize];
        // SAFETY: the context is current, and with no row padding `pixels` is exactly the size read.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer.id));
            gl.blit_framebuffer(0, 0, w, h, 0, 0, w, h, glow::COLOR_BUFFER_BIT, glow::NEAREST);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(plain.framebuffer.id));
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            let into = glow::PixelPackData::Slice(Some(&mut pixels));
            gl.read_pixels(0, 0, w, h, glow::RGBA, glow::UNSIGNED_BYTE, into);
        }
        // OpenGL ES reads only RGBA.
        let top_first = pixels.rchunks(row_bytes).flat_map(|row| row.chunks(4));
        Ok(top_first.flat_map(|pixel| &pixel[..3]).copied().collect())
    }
}
