// Lights each pixel by sums and products alone: on a software renderer the pixels are the cost.

// Without multisampling the outline is softened, by fading into the background as the surface
// turns edge-on. The fade begins where `seen.z` falls to this. With 0 there is none.
uniform float outline;
uniform vec3 background;

noperspective in vec3 seen;
noperspective in vec3 paint;
out vec4 pixel;

// The light is above and to the left. The highlight is where the surface tilts half way to it.
const vec2 LIGHT = vec2(-0.2, 0.29);
const vec2 HIGHLIGHT = vec2(-0.25, 0.36);

void main() {
    float light = 0.9 + dot(seen.xy, LIGHT) - 0.26 * dot(seen.xy, seen.xy);
    vec2 off_highlight = seen.xy - HIGHLIGHT;
    float gloss = max(1.0 - 5.0 * dot(off_highlight, off_highlight), 0.0);
    gloss *= gloss;
    vec3 lit = mix(paint * light, vec3(1.0, 0.96, 0.9), 0.6 * gloss * gloss);
    float cover = outline > 0.0 ? clamp(seen.z / outline, 0.35, 1.0) : 1.0;
    pixel = vec4(mix(background, lit, cover), 1.0);
}
