//! Draws the mesh, lit, into a part of the picture.

use super::objects::{Attribute, Geometry, Gl, Owned, program};
use crate::hud::Placement;
use crate::mesh::{Mesh, Piece, Vertex};
use crate::world::Size;
use anyhow::{Result, ensure};
use glow::{HasContext, UniformLocation};
use nalgebra::{Matrix4, Vector3};
use std::mem::offset_of;

/// In radii of the model: near enough for depth to show, far enough not to distort.
const EYE_DISTANCE: f32 = 4.0;

pub struct ModelPass {
    gl: Gl,
    program: Owned<glow::Program>,
    uniforms: [Option<UniformLocation>; 4],
    geometry: Geometry,
    corners: i32,
    pieces: Vec<Piece>,
    /// The pieces' indices, far to near.
    indices: Vec<u16>,
}

impl ModelPass {
    pub fn new(gl: &Gl, mesh: &Mesh) -> Result<Self> {
        let vertex = include_str!("../../../../shaders/model.vert");
        let program = program(gl, "model", vertex, include_str!("../../../../shaders/model.frag"))?;
        let geometry = Geometry::new::<Vertex>(
            gl,
            &[
                Attribute { parts: 3, kind: glow::FLOAT, offset: offset_of!(Vertex, position) },
                Attribute { parts: 4, kind: glow::BYTE, offset: offset_of!(Vertex, normal) },
                Attribute {
                    parts: 4,
                    kind: glow::UNSIGNED_BYTE,
                    offset: offset_of!(Vertex, colour),
                },
            ],
        )?;
        geometry.upload(glow::ARRAY_BUFFER, &mesh.vertices, glow::STATIC_DRAW);
        // SAFETY: the context is current, and the program is linked.
        let (error, uniforms) = unsafe {
            let names = ["to_clip", "orientation", "two_sided", "eye"];
            (gl.get_error(), names.map(|name| gl.get_uniform_location(program.id, name)))
        };
        ensure!(error != glow::OUT_OF_MEMORY, "the GPU has too little memory for this model");
        Ok(Self {
            gl: gl.clone(),
            program,
            uniforms,
            geometry,
            corners: mesh.triangles() as i32 * 3,
            pieces: mesh.pieces.clone(),
            indices: Vec::new(),
        })
    }

    pub fn draw(&mut self, size: Size, placements: &[Placement]) {
        let gl = &self.gl;
        let [to_clip, orientation, two_sided, eye] = self.uniforms.each_ref().map(Option::as_ref);
        let in_pieces = !self.pieces.is_empty();
        let hidden_surfaces = if in_pieces { glow::CULL_FACE } else { glow::DEPTH_TEST };
        self.geometry.bind();
        // SAFETY: the context is current, and `corners` is the count that was uploaded.
        unsafe {
            gl.use_program(Some(self.program.id));
            gl.enable(hidden_surfaces);
            gl.uniform_1_i32(two_sided, (!in_pieces).into());
            gl.uniform_3_f32(eye, 0.0, 0.0, EYE_DISTANCE);
            for placement in placements {
                let rotation = placement.orientation.matrix();
                gl.uniform_matrix_4_f32_slice(to_clip, false, project(size, placement).as_slice());
                gl.uniform_matrix_3_f32_slice(orientation, false, rotation.as_slice());
                if in_pieces {
                    sort_far_to_near(&mut self.pieces, placement, &mut self.indices);
                    self.geometry.upload(
                        glow::ELEMENT_ARRAY_BUFFER,
                        &self.indices,
                        glow::STREAM_DRAW,
                    );
                    gl.draw_elements(glow::TRIANGLES, self.corners, glow::UNSIGNED_SHORT, 0);
                } else {
                    gl.draw_arrays(glow::TRIANGLES, 0, self.corners);
                }
            }
            gl.disable(hidden_surfaces);
        }
    }

    /// The buffers that a frame has to clear for this model.
    pub fn buffers(&self) -> u32 {
        glow::COLOR_BUFFER_BIT | if self.pieces.is_empty() { glow::DEPTH_BUFFER_BIT } else { 0 }
    }
}

fn sort_far_to_near(pieces: &mut [Piece], placement: &Placement, indices: &mut Vec<u16>) {
    let eye = placement.orientation.inverse() * Vector3::new(0.0, 0.0, EYE_DISTANCE);
    let distance = |piece: &Piece| (piece.centre - eye).norm_squared();
    pieces.sort_unstable_by(|a, b| distance(b).total_cmp(&distance(a)));
    indices.clear();
    pieces.iter().for_each(|piece| indices.extend(&piece.indices));
}

/// From the model's space to clip space, with the unit sphere's outline on the placement's circle.
fn project(size: Size, placement: &Placement) -> Matrix4<f32> {
    let (width, height) = (size.width as f32, size.height as f32);
    let [x, y] = placement.centre;
    let diameter = 2.0 * placement.radius;
    let field_of_view = 2.0 * EYE_DISTANCE.recip().asin();
    Matrix4::new_translation(&Vector3::new(2.0 * x / width - 1.0, 1.0 - 2.0 * y / height, 0.0))
        * Matrix4::new_nonuniform_scaling(&Vector3::new(diameter / width, diameter / height, 1.0))
        * Matrix4::new_perspective(1.0, field_of_view, EYE_DISTANCE - 1.01, EYE_DISTANCE + 1.01)
        * Matrix4::new_translation(&Vector3::new(0.0, 0.0, -EYE_DISTANCE))
        * placement.orientation.to_homogeneous()
}
