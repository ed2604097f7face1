// Text is baked at the size that it is shown at, so the atlas is never filtered.

uniform sampler2D atlas;

noperspective in vec2 atlas_point;
flat in vec4 ink;
out vec4 pixel;

void main() {
    pixel = vec4(ink.rgb, ink.a * textureLod(atlas, atlas_point, 0.0).r);
}
