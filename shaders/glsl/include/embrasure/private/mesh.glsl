// What both stages of a mesh shader see. Compiled materials rely on these layouts, so blocks and bits only grow.
#ifndef EMB_MESH_GLSL
#define EMB_MESH_GLSL

#include <embrasure/private/fog_bands.glsl>
#include <embrasure/private/haze.glsl>
#include <embrasure/private/sky_light.glsl>
#include <embrasure/v1/color.glsl>

// Each pipeline is specialised to what its material and view need, so the rest costs nothing.
layout(constant_id = 0) const uint EMB_FEATURES = 0;
const bool EMB_LIT = (EMB_FEATURES & 0x1u) != 0;
const bool EMB_BASE_MAP = (EMB_FEATURES & 0x2u) != 0;
const bool EMB_METALLIC_ROUGHNESS_MAP = (EMB_FEATURES & 0x4u) != 0;
const bool EMB_NORMAL_MAP = (EMB_FEATURES & 0x8u) != 0;
const bool EMB_OCCLUSION_MAP = (EMB_FEATURES & 0x10u) != 0;
const bool EMB_EMISSIVE_MAP = (EMB_FEATURES & 0x20u) != 0;
const bool EMB_ALPHA_CUT = (EMB_FEATURES & 0x40u) != 0;
const bool EMB_BLENDED = (EMB_FEATURES & 0x80u) != 0;
const bool EMB_FOGGED = (EMB_FEATURES & 0x100u) != 0;
const bool EMB_SHADOWED = (EMB_FEATURES & 0x200u) != 0;
const bool EMB_POINT_LIGHTS = (EMB_FEATURES & 0x400u) != 0;
const bool EMB_ENCODE_OUTPUT = (EMB_FEATURES & 0x800u) != 0;
const bool EMB_TINTED = (EMB_FEATURES & 0x1000u) != 0;
const bool EMB_DEPTH_ONLY = (EMB_FEATURES & 0x2000u) != 0;
const bool EMB_DISCARD_SLICED = (EMB_FEATURES & 0x4000u) != 0;
const bool EMB_DERIVE_TANGENTS = (EMB_FEATURES & 0x8000u) != 0;
const bool EMB_DECODE_BASE_MAP = (EMB_FEATURES & 0x10000u) != 0;
const bool EMB_DECODE_EMISSIVE_MAP = (EMB_FEATURES & 0x20000u) != 0;
const bool EMB_DOUBLE_SIDED = (EMB_FEATURES & 0x40000u) != 0;
const bool EMB_MATTE = (EMB_FEATURES & 0x80000u) != 0;
const bool EMB_LAMPS = (EMB_FEATURES & 0x100000u) != 0;
const bool EMB_SPOTS = (EMB_FEATURES & 0x200000u) != 0;
const bool EMB_MAPPED_LAMPS = (EMB_FEATURES & 0x400000u) != 0;
const bool EMB_BEAMS = (EMB_FEATURES & 0x800000u) != 0;
const bool EMB_SUN_BEAMS = (EMB_FEATURES & 0x1000000u) != 0;
const bool EMB_SLICED = (EMB_FEATURES & 0x2000000u) != 0;
const bool EMB_CUT = (EMB_FEATURES & 0x4000000u) != 0;
const bool EMB_HAZED = (EMB_FEATURES & 0x8000000u) != 0;
const bool EMB_FACING = (EMB_FEATURES & 0x10000000u) != 0;
const bool EMB_UPRIGHT = (EMB_FEATURES & 0x20000000u) != 0;
const bool EMB_FOG_IN_BANDS = (EMB_FEATURES & 0x40000000u) != 0;
const bool EMB_SKY_LIT = (EMB_FEATURES & 0x80000000u) != 0;

#define EMB_LAMP_KINDS
#include <embrasure/v1/lamps.glsl>

struct EmbPointLight {
    vec4 position; // xyz: relative to the view's origin; w: one over the range squared
    vec4 color;
};

layout(set = 0, binding = 0) uniform EmbFrame { EMB_FOG_BANDS; } emb_frame;
layout(set = 0, binding = 1) uniform sampler2D emb_fog_texture;
layout(set = 0, binding = 2) uniform sampler2DShadow emb_shadow_atlas;
layout(set = 0, binding = 3, std430) readonly buffer EmbPointLights { EmbPointLight emb_point_lights[]; };
layout(set = 0, binding = 4) uniform sampler2D emb_instances;
layout(set = 0, binding = 5) uniform sampler2DShadow emb_lamp_shadows;
layout(set = 0, binding = 6) uniform usamplerBuffer emb_lamp_records;
layout(set = 0, binding = 7) uniform usamplerBuffer emb_lamp_links;
layout(set = 0, binding = 8) uniform sampler2D emb_fog_atlas;

// Positions are relative to the view's origin, which keeps their precision far from the world's.
layout(set = 1, binding = 0) uniform EmbView {
    mat4 clip_from_relative;
    vec4 origin;
    vec4 eye;            // the direction to the eye is eye.xyz - position * eye.w
    vec4 clip_plane;
    vec2 clip_margins;
    uvec2 point_lights;  // first and last + 1
    vec4 to_sun;
    vec4 sun_color;
    vec4 ambient;
    vec4 tint;
    vec4 shadow_rows[3]; // to the sun's x and y in world units, and its depth
    vec4 shadow_areas[2]; // the sharp and the wide tile; xy: centre, z: half its side, w: a texel's side
    vec4 shadow_tiles[2]; // xy: its centre in the atlas, z: atlas units for each world unit, w: an atlas texel
    EmbLampGrid lamp_grid;
    vec4 cuts[6];         // where EMB_CUT is set, what shows is in front of all these
    vec4 haze;            // its colour, and its density for each unit of this view
} emb_view;

layout(set = 2, binding = 0) uniform EmbMaterial {
    vec4 base_color;
    vec4 emissive; // w: the alpha cutoff
    vec4 factors;  // metallic, roughness, normal scale, occlusion strength
    vec4 uv_rows[10]; // two for each map, applied to (u0, v0, u1, v1)
    vec4 uv_offsets[5];
    float covers;     // zero for light that adds, which haze and fog can only dim
} emb_material;
layout(set = 2, binding = 1) uniform sampler2D emb_base_map;
layout(set = 2, binding = 2) uniform sampler2D emb_metallic_roughness_map;
layout(set = 2, binding = 3) uniform sampler2D emb_normal_map;
layout(set = 2, binding = 4) uniform sampler2D emb_occlusion_map;
layout(set = 2, binding = 5) uniform sampler2D emb_emissive_map;

// A unit normal, carried through the matrix with these rows. The cofactors do that for any stretch, with no inverse.
vec3 emb_turn_normal(vec3 normal, mat3 rows) {
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    return normalize(normal * cofactors) * (dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
}

// How much of the ambient light falls on a surface. It comes from a sky that dims towards the ground.
float emb_sky_share(vec3 normal) {
    return 0.75 + 0.25 * normal.y;
}

// How a white matte surface shows in the sky's light, or else in the ambient light.
vec3 emb_diffuse_surround(vec3 normal) {
    return EMB_SKY_LIT ? emb_sky_diffuse(normal) : emb_view.ambient.rgb * emb_sky_share(normal);
}

// The rows of an object's matrix, with a billboard turned to this view's eye. `Billboard::turn` does the same.
mat3 emb_face_eye(mat3 rows, vec3 offset) {
    if (!EMB_FACING && !EMB_UPRIGHT) {
        return rows;
    }
    mat3 axes = transpose(rows);
    vec3 sizes = vec3(length(axes[0]), length(axes[1]), length(axes[2]));
    vec3 up = normalize(axes[1]), back = normalize(emb_view.eye.xyz - offset * emb_view.eye.w), right = cross(up, back);
    right = normalize(dot(right, right) > 1e-12 ? right : axes[0]);
    up = EMB_FACING ? cross(back, right) : up;
    return transpose(mat3(right * (determinant(rows) < 0.0 ? -sizes.x : sizes.x), up * sizes.y, cross(right, up) * sizes.z));
}

// One vector of the instance at `place` in the world's table: three rows, colour, slice and two of data.
vec4 emb_stored_instance(uint place, int vector) {
    const uint PER_ROW = 512, VECTORS = 8;
    return texelFetch(emb_instances, ivec2(place % PER_ROW * VECTORS + vector, place / PER_ROW), 0);
}

// A linear colour with straight alpha, as the attachment takes it.
vec4 emb_for_attachment(vec4 color) {
    if (EMB_TINTED) {
        color.rgb = mix(min(color.rgb, 1.0), emb_view.tint.rgb, emb_view.tint.a);
    }
    if (EMB_ENCODE_OUTPUT) {
        color.rgb = emb_linear_to_srgb(clamp(color.rgb, 0.0, 1.0));
    }
    return EMB_BLENDED ? vec4(color.rgb * color.a, color.a) : vec4(color.rgb, 1.0);
}

#endif
