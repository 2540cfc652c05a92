#version 450
// A host's own shading of a floor at y = 0, seen from above at eight pixels a unit, by Embrasure's lamps and beams.

#include <embrasure/v1/lamps.glsl>

layout(set = 0, binding = 0) uniform usamplerBuffer records;
layout(set = 0, binding = 1) uniform usamplerBuffer links;
layout(set = 0, binding = 2) uniform sampler2DShadow shadows;
layout(push_constant) uniform Lamps { EmbLampGrid grid; };

layout(location = 0) out vec4 result;

void main() {
    vec3 position = vec3(gl_FragCoord.x, 0.0, gl_FragCoord.y) / 8.0, normal = vec3(0.0, 1.0, 0.0);
    result = vec4(0.0, 0.0, 0.0, 1.0);
    for (uvec2 link = emb_first_lamp(links, grid, position); link.x != 0; link = emb_next_lamp(links, link)) {
        EmbLampLight light = emb_lamp_light(records, shadows, grid, link.x, position, normal);
        result.rgb += light.color * max(dot(normal, light.to_light), 0.0);
    }
}
