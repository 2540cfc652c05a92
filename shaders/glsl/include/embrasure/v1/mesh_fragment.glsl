// The fragment stage of a mesh. Embrasure's own is `emb_finish(emb_shade(emb_surface()))`; change the surface between
// the first two calls, or give emb_finish a colour of your own.
#ifndef EMB_MESH_FRAGMENT_GLSL
#define EMB_MESH_FRAGMENT_GLSL

#include <embrasure/v1/mesh.glsl>

layout(location = 0) in vec4 emb_in_position;
layout(location = 1) in vec3 emb_in_normal;
#ifdef EMB_PLAIN
layout(location = 2) flat in vec4 emb_in_color;
#else
layout(location = 2) in vec4 emb_in_color;
layout(location = 3) in vec4 emb_in_uvs;
layout(location = 4) in vec4 emb_in_tangent;
#endif

layout(location = 0) out vec4 emb_output;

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
        tangent = emb_in_tangent.xyz;
        bitangent = cross(normal, tangent) * emb_in_tangent.w;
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

vec3 emb_to_sun_space(vec3 position) {
    return vec4(position, 1.0) * mat3x4(emb_view.shadow_rows[0], emb_view.shadow_rows[1], emb_view.shadow_rows[2]);
}

// How much of the sun reaches this fragment, from 0 to 1.
float emb_sunlight() {
    if (!EMB_SHADOWED) {
        return 1.0;
    }
    vec2 from_sharp = abs(emb_to_sun_space(emb_in_position.xyz).xy - emb_view.shadow_areas[0].xy);
    bool sharp = max(from_sharp.x, from_sharp.y) < emb_view.shadow_areas[0].z;
    vec4 area = sharp ? emb_view.shadow_areas[0] : emb_view.shadow_areas[1];
    vec4 tile = sharp ? emb_view.shadow_tiles[0] : emb_view.shadow_tiles[1];
    // Stepping off the surface by the filter's reach keeps it from shadowing itself.
    vec3 normal = normalize(EMB_DOUBLE_SIDED && !gl_FrontFacing ? -emb_in_normal : emb_in_normal);
    vec3 place = emb_to_sun_space(emb_in_position.xyz + normal * (area.w * 2.2));
    vec2 uv = tile.xy + clamp(place.xy - area.xy, -area.z, area.z) * tile.z;
    float depth = min(place.z, 1.0), lit = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        vec2 offset = vec2(corner & 1, corner >> 1) - 0.5;
        lit += textureLod(emb_shadow_atlas, vec3(uv + offset * tile.w, depth), 0.0);
    }
    return lit / 4.0;
}

// Lambert and GGX for one light, scaled by pi so that a light of 1 shows white as white.
vec3 emb_reflect(vec3 diffuse, vec3 specular, float alpha, vec3 normal, vec3 to_eye, vec3 to_light) {
    if (EMB_MATTE) {
        return diffuse * max(dot(normal, to_light), 0.0);
    }
    vec3 halfway = normalize(to_eye + to_light);
    float n_l = max(dot(normal, to_light), 0.0), n_v = abs(dot(normal, to_eye)), n_h = dot(normal, halfway);
    float spread = n_h * n_h * (alpha * alpha - 1.0) + 1.0;
    float masking = mix(2.0 * n_l * n_v, n_l + n_v, alpha) + 1e-5;
    float grazing = 1.0 - max(dot(to_eye, halfway), 0.0), squared = grazing * grazing;
    vec3 fresnel = specular + (1.0 - specular) * (squared * squared * grazing);
    return (diffuse + fresnel * (0.5 * alpha * alpha / (spread * spread * masking))) * n_l;
}

// The light that the surface sends to the eye, and its alpha.
vec4 emb_shade(EmbSurface surface) {
    if (!EMB_LIT) {
        return surface.base_color;
    }
    vec3 to_eye = normalize(emb_view.eye.xyz - emb_in_position.xyz * emb_view.eye.w);
    vec3 diffuse = surface.base_color.rgb * (EMB_MATTE ? 1.0 : 0.96 - 0.96 * surface.metallic);
    vec3 specular = mix(vec3(0.04), surface.base_color.rgb, surface.metallic);
    float alpha = max(surface.roughness * surface.roughness, 0.004);

    vec3 ambient = diffuse * emb_sky_share(surface.normal);
    if (!EMB_MATTE) {
        // Smooth surfaces mirror the sky.
        ambient += specular * (0.85 + 0.55 * mix(reflect(-to_eye, surface.normal).y, surface.normal.y, alpha));
    }
    vec3 color = surface.emissive + emb_view.ambient.rgb * ambient * surface.occlusion;
    color += emb_view.sun_color.rgb * emb_sunlight()
        * emb_reflect(diffuse, specular, alpha, surface.normal, to_eye, emb_view.to_sun.xyz);
    if (EMB_POINT_LIGHTS) {
        for (uint index = emb_view.point_lights.x; index < emb_view.point_lights.y; index++) {
            EmbPointLight light = emb_point_lights[index];
            vec3 to_light = light.position.xyz - emb_in_position.xyz;
            float squared = max(dot(to_light, to_light), 1e-6), reach = squared * light.position.w;
            float window = max(1.0 - reach * reach, 0.0);
            color += light.color.rgb * (window * window / squared)
                * emb_reflect(diffuse, specular, alpha, surface.normal, to_eye, to_light * inversesqrt(squared));
        }
    }
    return vec4(color, surface.base_color.a);
}

// Writes a linear colour with straight alpha, after the alpha cutoff, a traveller's cut and the fog.
void emb_finish(vec4 color) {
    if ((EMB_ALPHA_CUT && color.a < emb_material.emissive.w) || (EMB_DISCARD_SLICED && emb_in_position.w < 0.0)) {
        discard;
    }
    if (EMB_DEPTH_ONLY) {
        return;
    }
    if (EMB_FOGGED) {
        color.rgb = emb_fog_apply(emb_fog_texture, emb_frame.fog, emb_world_position(), color.rgb);
    }
    emb_output = emb_for_attachment(color);
}

#endif
