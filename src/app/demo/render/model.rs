//! Draws the mesh, lit, into a part of the picture.

use super::objects::{Geometry, Gl, Owned, program};
use super::{BACKGROUND, Placement, Size};
use crate::demo::mesh::{Mesh, TUBE_RADIUS, Vertex};
use anyhow::{Result, ensure};
use glow::{HasContext, UniformLocation};
use nalgebra::{Matrix4, Vector3};
use std::mem::offset_of;

/// In radii of the model: near enough for depth to show, far enough not to distort.
const EYE_DISTANCE: f32 = 4.0;
/// The width of the knot's soft outline, in pixels.
const OUTLINE: f32 = 2.0;

pub struct ModelPass {
    program: Owned<glow::Program>,
    uniforms: [Option<UniformLocation>; 3],
    geometry: Geometry,
    pub triangles: usize,
    solid: bool,
}

impl ModelPass {
    pub fn new(gl: &Gl, mesh: &Mesh) -> Result<Self> {
        let vertex = include_str!("../../../../shaders/model.vert");
        let program = program(gl, "model", vertex, include_str!("../../../../shaders/model.frag"))?;
        let attributes = [
            (3, glow::FLOAT, offset_of!(Vertex, position)),
            (4, glow::BYTE, offset_of!(Vertex, normal)),
            (4, glow::UNSIGNED_BYTE, offset_of!(Vertex, colour)),
        ];
        let geometry = Geometry::new::<Vertex>(gl, &attributes)?;
        geometry.upload(glow::ARRAY_BUFFER, &mesh.vertices, glow::STATIC_DRAW);
        geometry.upload(glow::ELEMENT_ARRAY_BUFFER, &mesh.indices, glow::STATIC_DRAW);
        // SAFETY: the context is current, and the program is linked.
        let (error, uniforms) = unsafe {
            let uniform = |name| gl.get_uniform_location(program.id, name);
            gl.use_program(Some(program.id));
            gl.uniform_1_i32(uniform("two_sided").as_ref(), (!mesh.solid).into());
            gl.uniform_3_f32(uniform("eye").as_ref(), 0.0, 0.0, EYE_DISTANCE);
            gl.uniform_3_f32_slice(uniform("background").as_ref(), &BACKGROUND);
            (gl.get_error(), ["to_clip", "orientation", "outline"].map(uniform))
        };
        ensure!(error != glow::OUT_OF_MEMORY, "the GPU has too little memory for this model");
        let (triangles, solid) = (mesh.triangles(), mesh.solid);
        Ok(Self { program, uniforms, geometry, triangles, solid })
    }

    pub fn draw(&mut self, size: Size, placements: &[Placement], multisampled: bool) {
        let gl = &self.program.gl;
        let [to_clip, orientation, outline] = self.uniforms.each_ref().map(Option::as_ref);
        self.geometry.bind();
        // SAFETY: the context is current, and three indices were uploaded for each triangle.
        unsafe {
            gl.use_program(Some(self.program.id));
            gl.enable(glow::DEPTH_TEST);
            if self.solid {
                gl.enable(glow::CULL_FACE);
            }
            for placement in placements {
                // How far a tube's surface faces the eye, this near its edge.
                let facing = (2.0 * OUTLINE / (TUBE_RADIUS as f32 * placement.radius)).sqrt();
                let soft = self.solid && !multisampled;
                gl.uniform_1_f32(outline, if soft { facing.min(0.6) } else { 0.0 });
                let rotation = placement.orientation.matrix();
                gl.uniform_matrix_4_f32_slice(to_clip, false, project(size, placement).as_slice());
                gl.uniform_matrix_3_f32_slice(orientation, false, rotation.as_slice());
                gl.draw_elements(glow::TRIANGLES, 3 * self.triangles as i32, glow::UNSIGNED_INT, 0);
            }
            gl.disable(glow::CULL_FACE);
            gl.disable(glow::DEPTH_TEST);
        }
    }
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
