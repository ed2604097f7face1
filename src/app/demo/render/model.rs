//! Draws the mesh, lit, into a part of the picture.

use super::objects::{Attribute, Geometry, Gl, Owned, program};
use super::picture::{BACKGROUND, Placement, Size};
use crate::demo::mesh::{Mesh, TUBE_RADIUS, Vertex};
use anyhow::{Result, ensure};
use glow::{HasContext, UniformLocation};
use nalgebra::{Matrix4, Vector3};
use std::mem::offset_of;
use std::ops::Range;

/// In radii of the model: near enough for depth to show, far enough not to distort.
const EYE_DISTANCE: f32 = 4.0;
/// The width of the knot's soft outline, in pixels.
const OUTLINE: f32 = 2.0;
/// On a tiny knot the outline would otherwise fade the whole tube.
const WIDEST_FADE: f32 = 0.6;
/// The near and far planes are just outside the unit sphere.
const DEPTH_REACH: f32 = 1.01;

pub struct ModelPass {
    program: Owned<glow::Program>,
    to_clip: Option<UniformLocation>,
    orientation: Option<UniformLocation>,
    outline: Option<UniformLocation>,
    geometry: Geometry,
    pub triangles: usize,
    one_sided: usize,
    is_knot: bool,
}

impl ModelPass {
    pub fn new(gl: &Gl, mesh: &Mesh) -> Result<Self> {
        let vertex = include_str!("../../../../shaders/model.vert");
        let program = program(gl, "model", vertex, include_str!("../../../../shaders/model.frag"))?;
        let attributes = [
            Attribute { parts: 3, kind: glow::FLOAT, offset: offset_of!(Vertex, position) },
            Attribute { parts: 4, kind: glow::BYTE, offset: offset_of!(Vertex, normal) },
            Attribute { parts: 4, kind: glow::UNSIGNED_BYTE, offset: offset_of!(Vertex, colour) },
        ];
        let geometry = Geometry::new::<Vertex>(gl, &attributes)?;
        geometry.upload(glow::ARRAY_BUFFER, &mesh.vertices, glow::STATIC_DRAW);
        geometry.upload(glow::ELEMENT_ARRAY_BUFFER, &mesh.indices, glow::STATIC_DRAW);
        // SAFETY: the context is current, and the program is linked.
        let uniform = |name| unsafe { gl.get_uniform_location(program.id, name) };
        // SAFETY: the same.
        let error = unsafe {
            gl.use_program(Some(program.id));
            gl.uniform_1_i32(uniform("two_sided").as_ref(), (!mesh.is_knot).into());
            gl.uniform_3_f32(uniform("eye").as_ref(), 0.0, 0.0, EYE_DISTANCE);
            gl.uniform_3_f32_slice(uniform("background").as_ref(), &BACKGROUND);
            gl.get_error()
        };
        ensure!(error != glow::OUT_OF_MEMORY, "the GPU has too little memory for this model");
        Ok(Self {
            to_clip: uniform("to_clip"),
            orientation: uniform("orientation"),
            outline: uniform("outline"),
            program,
            geometry,
            triangles: mesh.triangles(),
            one_sided: mesh.one_sided,
            is_knot: mesh.is_knot,
        })
    }

    pub fn draw(&mut self, size: Size, placements: &[Placement], multisampled: bool) {
        let gl = &self.program.gl;
        let has_soft_outline = self.is_knot && !multisampled;
        self.geometry.bind();
        // SAFETY: the context is current, and these calls take plain values.
        unsafe {
            gl.use_program(Some(self.program.id));
            gl.enable(glow::DEPTH_TEST);
            for placement in placements {
                let fade = if has_soft_outline { outline_fade(placement) } else { 0.0 };
                let to_clip = project(size, placement);
                let rotation = placement.orientation.matrix();
                gl.uniform_1_f32(self.outline.as_ref(), fade);
                gl.uniform_matrix_4_f32_slice(self.to_clip.as_ref(), false, to_clip.as_slice());
                gl.uniform_matrix_3_f32_slice(
                    self.orientation.as_ref(),
                    false,
                    rotation.as_slice(),
                );
                gl.enable(glow::CULL_FACE);
                self.draw_triangles(0..self.one_sided);
                gl.disable(glow::CULL_FACE);
                self.draw_triangles(self.one_sided..self.triangles);
            }
            gl.disable(glow::DEPTH_TEST);
        }
    }

    fn draw_triangles(&self, triangles: Range<usize>) {
        if triangles.is_empty() {
            return;
        }
        let indices = 3 * triangles.len() as i32;
        let first_byte = (3 * triangles.start * size_of::<u32>()) as i32;
        // SAFETY: the context is current, and three indices were uploaded for each triangle.
        unsafe {
            self.program.gl.draw_elements(glow::TRIANGLES, indices, glow::UNSIGNED_INT, first_byte)
        }
    }
}

/// How far the tube's surface faces the eye, `OUTLINE` pixels from its edge.
fn outline_fade(placement: &Placement) -> f32 {
    let tube_pixels = TUBE_RADIUS as f32 * placement.radius;
    (2.0 * OUTLINE / tube_pixels).sqrt().min(WIDEST_FADE)
}

/// From the model's space to clip space, with the unit sphere's outline on the placement's circle.
fn project(size: Size, placement: &Placement) -> Matrix4<f32> {
    let width = size.width as f32;
    let height = size.height as f32;
    let [x, y] = placement.centre;
    let diameter = 2.0 * placement.radius;
    let field_of_view = 2.0 * EYE_DISTANCE.recip().asin();
    let near = EYE_DISTANCE - DEPTH_REACH;
    let far = EYE_DISTANCE + DEPTH_REACH;
    Matrix4::new_translation(&Vector3::new(2.0 * x / width - 1.0, 1.0 - 2.0 * y / height, 0.0))
        * Matrix4::new_nonuniform_scaling(&Vector3::new(diameter / width, diameter / height, 1.0))
        * Matrix4::new_perspective(1.0, field_of_view, near, far)
        * Matrix4::new_translation(&Vector3::new(0.0, 0.0, -EYE_DISTANCE))
        * placement.orientation.to_homogeneous()
}
