layout(location = 0) in vec2 position; // in pixels from the top left
layout(location = 1) in vec2 texel;
layout(location = 2) in vec2 edges;
layout(location = 3) in vec4 colour;

uniform vec2 picture_size;

noperspective out vec2 atlas_point;
noperspective out vec2 from_edges;
flat out vec4 ink;

void main() {
    atlas_point = texel;
    from_edges = edges;
    ink = colour;
    gl_Position = vec4(position / picture_size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
}
