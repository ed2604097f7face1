// Lights each vertex, not each pixel: on a software renderer the pixels are the cost.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;

uniform mat4 to_clip;
uniform mat3 orientation;
uniform bool two_sided;
uniform vec3 eye;

// Perspective correction costs a division a pixel, and shows no difference in a shade.
noperspective out vec3 shade;

const vec3 KEY_LIGHT = normalize(vec3(-0.45, 0.65, 0.62));
const vec3 FILL_LIGHT = normalize(vec3(0.75, -0.35, 0.35));
const vec3 HIGHLIGHT = normalize(KEY_LIGHT + vec3(0.0, 0.0, 1.0));

void main() {
    vec3 facing = orientation * normal;
    if (two_sided && dot(facing, eye - orientation * position) < 0.0) {
        facing = -facing;
    }
    vec3 light = vec3(0.07, 0.08, 0.11)
        + vec3(0.92, 0.89, 0.84) * max(dot(facing, KEY_LIGHT), 0.0)
        + vec3(0.14, 0.18, 0.26) * max(dot(facing, FILL_LIGHT), 0.0);
    float gloss = max(dot(facing, HIGHLIGHT), 0.0);
    gloss *= gloss;
    gloss *= gloss;
    gloss *= gloss;
    // Squaring and the square root stand in for the sRGB curve.
    shade = sqrt(colour * colour * light + 0.16 * gloss * gloss);
    gl_Position = to_clip * vec4(position, 1.0);
}
