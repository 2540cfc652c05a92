#version 450
#extension GL_GOOGLE_include_directive : require
// The engine's own shading, with Embrasure's lamps, beams and fog.

#include "embrasure/v1/fog.glsl"
#include "embrasure/v1/lamps.glsl"

layout(binding = 0) uniform usamplerBuffer records;
layout(binding = 1) uniform usamplerBuffer links;
layout(binding = 2) uniform sampler2DShadow shadows;
layout(binding = 3) uniform sampler2D fog_texture;
layout(binding = 4) uniform Space {
    EmbLampGrid grid;
    EmbFog fog;
};

layout(location = 0) in vec3 position;
layout(location = 1) flat in vec3 normal;
layout(location = 2) flat in vec3 albedo;
layout(location = 0) out vec4 result;

const float AMBIENT = 0.2;

void main() {
    vec3 light = vec3(AMBIENT);
    for (uvec2 link = emb_first_lamp(links, grid, position); link.x != 0; link = emb_next_lamp(links, link)) {
        EmbLampLight lamp = emb_lamp_light(records, shadows, grid, link.x, position, normal);
        light += lamp.color * max(dot(normal, lamp.to_light), 0.0);
    }
    result = vec4(emb_fog_apply(fog_texture, fog, position, albedo * light), 1.0);
}
