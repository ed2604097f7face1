//! Draws flat shapes and text.

use super::objects::{Attribute, Geometry, Gl, Owned, program};
use super::picture::{Atlas, OverlayVertex, Picture};
use anyhow::Result;
use glow::{Context, HasContext};
use std::mem::offset_of;

pub struct OverlayPass {
    program: Owned<glow::Program>,
    picture_size: Option<glow::UniformLocation>,
    geometry: Geometry,
    texture: Owned<glow::Texture>,
    /// The versions of the atlas and of the picture that the GPU holds.
    atlas_version: Option<u64>,
    version: Option<u64>,
}

impl OverlayPass {
    pub fn new(gl: &Gl) -> Result<Self> {
        let vertex = include_str!("../../../../shaders/overlay.vert");
        let fragment = include_str!("../../../../shaders/overlay.frag");
        let program = program(gl, "overlay", vertex, fragment)?;
        let attributes = [
            Attribute { parts: 2, kind: glow::FLOAT, offset: offset_of!(OverlayVertex, position) },
            Attribute { parts: 2, kind: glow::FLOAT, offset: offset_of!(OverlayVertex, texel) },
            Attribute { parts: 2, kind: glow::FLOAT, offset: offset_of!(OverlayVertex, edges) },
            Attribute {
                parts: 4,
                kind: glow::UNSIGNED_BYTE,
                offset: offset_of!(OverlayVertex, colour),
            },
        ];
        // SAFETY: the context is current, and the program is linked.
        let picture_size = unsafe { gl.get_uniform_location(program.id, "picture_size") };
        let geometry = Geometry::new::<OverlayVertex>(gl, &attributes)?;
        let texture = Owned::new(gl, Context::create_texture, Context::delete_texture)?;
        Ok(Self { program, picture_size, geometry, texture, atlas_version: None, version: None })
    }

    /// Draws this part of the picture's overlay.
    pub fn draw(&mut self, picture: &Picture, part: std::ops::Range<usize>) {
        let atlas = &picture.atlas;
        if part.is_empty() {
            return;
        }
        if self.atlas_version != Some(atlas.version) {
            self.atlas_version = Some(atlas.version);
            self.upload(atlas);
        }
        if self.version != Some(picture.version) {
            self.version = Some(picture.version);
            self.geometry.upload(glow::ARRAY_BUFFER, &picture.overlay, glow::STREAM_DRAW);
        }
        self.geometry.bind();
        let gl = &self.program.gl;
        let size = picture.size;
        // SAFETY: the context is current, and these vertices have been uploaded.
        unsafe {
            gl.use_program(Some(self.program.id));
            gl.uniform_2_f32(self.picture_size.as_ref(), size.width as f32, size.height as f32);
            gl.enable(glow::BLEND);
            // The picture's own alpha stays at one, or a compositor would see through the text.
            gl.blend_func_separate(
                glow::SRC_ALPHA,
                glow::ONE_MINUS_SRC_ALPHA,
                glow::ZERO,
                glow::ONE,
            );
            gl.draw_arrays(glow::TRIANGLES, part.start as i32, part.len() as i32);
            gl.disable(glow::BLEND);
        }
    }

    /// The atlas is the only texture, so it stays bound.
    fn upload(&self, atlas: &Atlas) {
        let gl = &self.program.gl;
        let kind = glow::TEXTURE_2D;
        let width = atlas.width as i32;
        let height = atlas.pixels.len() as i32 / width;
        // SAFETY: the context is current, and with no row padding the slice is exactly the size read.
        unsafe {
            gl.bind_texture(kind, Some(self.texture.id));
            gl.tex_parameter_i32(kind, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            gl.tex_parameter_i32(kind, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            let pixels = glow::PixelUnpackData::Slice(Some(&atlas.pixels));
            let stored = glow::R8 as i32;
            gl.tex_image_2d(
                kind,
                0,
                stored,
                width,
                height,
                0,
                glow::RED,
                glow::UNSIGNED_BYTE,
                pixels,
            );
        }
    }
}
