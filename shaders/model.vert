layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;

uniform mat4 to_clip;
uniform mat3 orientation;
uniform vec3 eye;
uniform bool two_sided;

// Perspective correction costs a division a pixel, and makes no visible difference to these.
// `seen` is the normal with the eye on the Z axis: its Z is 1 head-on, and 0 edge-on.
noperspective out vec3 seen;
noperspective out vec3 paint;

void main() {
    vec3 facing = orientation * normal;
    vec3 to_eye = normalize(eye - orientation * position);
    if (two_sided && dot(facing, to_eye) < 0.0) {
        facing = -facing;
    }
    // The shortest rotation that takes `to_eye` to the Z axis.
    seen.z = dot(facing, to_eye);
    seen.xy = facing.xy - to_eye.xy * (seen.z + facing.z) / (1.0 + to_eye.z);
    paint = colour;
    gl_Position = to_clip * vec4(position, 1.0);
}
