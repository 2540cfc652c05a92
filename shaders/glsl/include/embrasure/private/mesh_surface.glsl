// What a fragment of a mesh is made of. EMB_PLAIN and EMB_MAPPED are as in the vertex stage.
#ifndef EMB_MESH_SURFACE_GLSL
#define EMB_MESH_SURFACE_GLSL

#include <embrasure/private/mesh.glsl>

layout(location = 0) in vec4 emb_in_position;
layout(location = 1) in vec3 emb_in_normal;
#if defined(EMB_PLAIN) || defined(EMB_MAPPED)
layout(location = 2) flat in vec4 emb_in_color;
#else
layout(location = 2) in vec4 emb_in_color;
layout(location = 4) in vec4 emb_in_tangent;
#endif
#ifndef EMB_PLAIN
layout(location = 3) in vec4 emb_in_uvs;
#endif

// Colours are linear, with straight alpha.
struct EmbSurface {
    vec4 base_color;
    vec3 normal;
    vec3 emissive;
    float metallic;
    float roughness;
    float occlusion;
};

vec3 emb_world_position() {
    return emb_in_position.xyz + emb_view.origin.xyz;
}

#ifndef EMB_PLAIN
vec2 emb_map_uv(int map) {
    vec2 uv = vec2(dot(emb_material.uv_rows[2 * map], emb_in_uvs), dot(emb_material.uv_rows[2 * map + 1], emb_in_uvs));
    return uv + emb_material.uv_offsets[map].xy;
}

vec3 emb_bend_normal(vec3 normal) {
    vec2 uv = emb_map_uv(2);
    vec3 tangent, bitangent;
    if (EMB_DERIVE_TANGENTS) {
        vec3 across = dFdx(emb_in_position.xyz), down = dFdy(emb_in_position.xyz);
        vec2 uv_across = dFdx(uv), uv_down = dFdy(uv);
        // The determinant's sign undoes any mirror between the surface and the screen.
        float flip = uv_across.x * uv_down.y < uv_down.x * uv_across.y ? -1.0 : 1.0;
        tangent = (across * uv_down.y - down * uv_across.y) * flip;
        // Up in a normal map is towards lower v.
        bitangent = (across * uv_down.x - down * uv_across.x) * flip;
    } else {
#ifndef EMB_MAPPED
        tangent = emb_in_tangent.xyz;
        bitangent = cross(normal, tangent) * emb_in_tangent.w;
#endif
    }
    tangent -= normal * dot(normal, tangent);
    tangent *= inversesqrt(max(dot(tangent, tangent), 1e-36));
    vec3 side = cross(normal, tangent);
    vec3 bend = (texture(emb_normal_map, uv).xyz * 2.0 - 1.0) * vec3(emb_material.factors.zz, 1.0);
    return normalize(tangent * bend.x + side * (dot(side, bitangent) < 0.0 ? -bend.y : bend.y) + normal * bend.z);
}
#endif

// The material at this fragment.
EmbSurface emb_surface() {
    EmbSurface surface = EmbSurface(emb_in_color * emb_material.base_color, normalize(emb_in_normal),
        emb_material.emissive.rgb, emb_material.factors.x, emb_material.factors.y, 1.0);
#ifndef EMB_PLAIN
    if (EMB_BASE_MAP) {
        vec4 texel = texture(emb_base_map, emb_map_uv(0));
        surface.base_color *= EMB_DECODE_BASE_MAP ? vec4(emb_srgb_to_linear(texel.rgb), texel.a) : texel;
    }
    if (EMB_METALLIC_ROUGHNESS_MAP) {
        vec4 texel = texture(emb_metallic_roughness_map, emb_map_uv(1));
        surface.metallic *= texel.b;
        surface.roughness *= texel.g;
    }
    if (EMB_NORMAL_MAP) {
        surface.normal = emb_bend_normal(surface.normal);
    }
    if (EMB_OCCLUSION_MAP) {
        surface.occlusion = mix(1.0, texture(emb_occlusion_map, emb_map_uv(3)).r, emb_material.factors.w);
    }
    if (EMB_EMISSIVE_MAP) {
        vec3 texel = texture(emb_emissive_map, emb_map_uv(4)).rgb;
        surface.emissive *= EMB_DECODE_EMISSIVE_MAP ? emb_srgb_to_linear(texel) : texel;
    }
#endif
    if (EMB_DOUBLE_SIDED && !gl_FrontFacing) {
        surface.normal = -surface.normal;
    }
    return surface;
}

#endif
