//! GL objects that free themselves.

use anyhow::{Result, anyhow, ensure};
use glow::{Context, HasContext};
use std::rc::Rc;

/// A GL context that is current on this thread.
///
/// Every GL call relies on that. `platform` makes one context a thread, keeps it current, and
/// outlives all that is drawn with it; `Rc` keeps the users of this handle on that thread.
pub type Gl = Rc<Context>;

pub struct Owned<T: Copy> {
    pub gl: Gl,
    pub id: T,
    delete: unsafe fn(&Context, T),
}

impl<T: Copy> Owned<T> {
    /// `create` and `delete` are a pair of glow's functions.
    pub fn new(
        gl: &Gl,
        create: unsafe fn(&Context) -> Result<T, String>,
        delete: unsafe fn(&Context, T),
    ) -> Result<Self> {
        // SAFETY: the context is current, and creating an object takes no other input.
        let id = unsafe { create(gl) }.map_err(|cause| anyhow!("OpenGL failed: {cause}"))?;
        Ok(Self { gl: gl.clone(), id, delete })
    }
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the context is current, and the object is ours alone.
        unsafe { (self.delete)(&self.gl, self.id) }
    }
}

/// OpenGL ES has no `noperspective`, which is only a saving.
const ES_PREAMBLE: &str = "#version 300 es\nprecision highp float;\n#define noperspective\n";

pub fn program(gl: &Gl, name: &str, vertex: &str, fragment: &str) -> Result<Owned<glow::Program>> {
    let program = Owned::new(gl, Context::create_program, Context::delete_program)?;
    let preamble = if gl.version().is_embedded { ES_PREAMBLE } else { "#version 330 core\n" };
    // SAFETY: the context is current, and every object used was made here.
    unsafe {
        for (kind, suffix, source) in
            [(glow::VERTEX_SHADER, "vert", vertex), (glow::FRAGMENT_SHADER, "frag", fragment)]
        {
            let shader = gl.create_shader(kind).map_err(anyhow::Error::msg)?;
            gl.shader_source(shader, &format!("{preamble}#line 1\n{source}"));
            gl.compile_shader(shader);
            gl.attach_shader(program.id, shader);
            // Attached, it lives on until the program goes.
            gl.delete_shader(shader);
            let compiled = gl.get_shader_compile_status(shader);
            let log = gl.get_shader_info_log(shader);
            ensure!(compiled, "the shader {name}.{suffix} does not compile: {}", log.trim());
        }
        gl.link_program(program.id);
        let linked = gl.get_program_link_status(program.id);
        let log = gl.get_program_info_log(program.id);
        ensure!(linked, "the {name} shaders do not link: {}", log.trim());
    }
    Ok(program)
}

/// One input of a vertex shader.
pub struct Attribute {
    pub parts: i32,
    /// The type of each part. Integers are read as fractions of their range.
    pub kind: u32,
    pub offset: usize,
}

/// Vertices, their layout, and room for indices.
pub struct Geometry {
    array: Owned<glow::VertexArray>,
    vertices: Owned<glow::Buffer>,
    _indices: Owned<glow::Buffer>,
}

impl Geometry {
    pub fn new<Vertex>(gl: &Gl, attributes: &[Attribute]) -> Result<Self> {
        let array = Owned::new(gl, Context::create_vertex_array, Context::delete_vertex_array)?;
        let buffer = || Owned::new(gl, Context::create_buffer, Context::delete_buffer);
        let vertices = buffer()?;
        let indices = buffer()?;
        // SAFETY: the context is current, and the offsets are into the buffer bound here.
        unsafe {
            gl.bind_vertex_array(Some(array.id));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(vertices.id));
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(indices.id));
            for (location, &Attribute { parts, kind, offset }) in (0..).zip(attributes) {
                let stride = size_of::<Vertex>() as i32;
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_pointer_f32(location, parts, kind, true, stride, offset as i32);
            }
        }
        Ok(Self { array, vertices, _indices: indices })
    }

    pub fn bind(&self) {
        // SAFETY: the context is current, and the array is alive.
        unsafe { self.array.gl.bind_vertex_array(Some(self.array.id)) }
    }

    /// Replaces the vertices (`ARRAY_BUFFER`) or the indices (`ELEMENT_ARRAY_BUFFER`).
    pub fn upload(&self, target: u32, data: &[impl bytemuck::Pod], usage: u32) {
        self.bind();
        let gl = &self.array.gl;
        // SAFETY: the context is current, and GL copies the slice before it returns.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.vertices.id));
            gl.buffer_data_u8_slice(target, bytemuck::cast_slice(data), usage);
        }
    }
}
