// Text is baked at the size that it is shown at, so the atlas is never filtered.

uniform sampler2D atlas;

noperspective in vec2 atlas_point;
noperspective in vec2 from_edges;
flat in vec4 ink;
out vec4 pixel;

void main() {
    float cover = clamp(min(from_edges.x, from_edges.y), 0.0, 1.0);
    pixel = vec4(ink.rgb, ink.a * cover * texelFetch(atlas, ivec2(atlas_point), 0).r);
}
