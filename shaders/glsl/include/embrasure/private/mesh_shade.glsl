// Lights a fragment of a mesh, and writes it.
#ifndef EMB_MESH_FRAGMENT_GLSL
#define EMB_MESH_FRAGMENT_GLSL

#include <embrasure/private/mesh_surface.glsl>

layout(location = 0) out vec4 emb_output;

// The normal before any map has bent it, on the side that shows.
vec3 emb_own_normal() {
    return normalize(emb_in_normal) * (EMB_DOUBLE_SIDED && !gl_FrontFacing ? -1.0 : 1.0);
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
    vec3 place = emb_to_sun_space(emb_in_position.xyz + emb_own_normal() * (area.w * 2.2));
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

    vec3 ambient = diffuse * emb_diffuse_surround(surface.normal), mirrored = reflect(-to_eye, surface.normal);
    if (!EMB_MATTE && EMB_SKY_LIT) {
        // A reflection that sweeps over much of the sky within a pixel would sparkle.
        float blur = max(surface.roughness, 0.4 * sqrt(length(fwidth(mirrored))));
        ambient = emb_sky_glossy(surface.base_color.rgb, surface.metallic, min(surface.roughness, 1.0), blur, surface.normal, to_eye, mirrored);
    } else if (!EMB_MATTE) {
        // Smooth surfaces mirror the ambient light, most of which comes from above.
        ambient += emb_view.ambient.rgb * specular * (0.85 + 0.55 * mix(mirrored.y, surface.normal.y, alpha));
    }
    vec3 color = surface.emissive + ambient * surface.occlusion;
    color += emb_view.sun_color.rgb * emb_sunlight()
        * emb_reflect(diffuse, specular, alpha, surface.normal, to_eye, emb_view.to_sun.xyz);
    if (EMB_LAMPS) {
        vec3 position = emb_in_position.xyz, normal = emb_own_normal();
        uvec2 link = emb_first_lamp(emb_lamp_links, emb_view.lamp_grid, position);
        // The test comes last, since lavapipe runs a loop's body once more after a test at its head has failed.
        if (link.x != 0) {
            do {
                EmbLampLight light =
                    emb_lamp_light(emb_lamp_records, emb_lamp_shadows, emb_view.lamp_grid, link.x, position, normal);
                color += light.color * emb_reflect(diffuse, specular, alpha, surface.normal, to_eye, light.to_light);
                link = emb_next_lamp(emb_lamp_links, link);
            } while (link.x != 0);
        }
    }
    return vec4(color, surface.base_color.a);
}

EMB_DEFINE_FOG_COVER(emb_banded_cover, emb_frame, emb_fog_atlas)

// Writes a linear colour with straight alpha, after the alpha cutoff, a traveller's cut, the haze and the fog.
void emb_finish(vec4 color) {
    if ((EMB_ALPHA_CUT && color.a < emb_material.emissive.w) || (EMB_DISCARD_SLICED && emb_in_position.w < 0.0)) {
        discard;
    }
    if (EMB_CUT) {
        float least = 1.0;
        for (int cut = 0; cut < emb_view.cuts.length(); cut++) {
            least = min(least, dot(emb_view.cuts[cut], vec4(emb_in_position.xyz, 1.0)));
        }
        if (least < -emb_view.clip_margins.y) {
            discard;
        }
    }
    if (EMB_DEPTH_ONLY) {
        return;
    }
    float covers = EMB_BLENDED ? emb_material.covers : 1.0;
    if (EMB_HAZED) {
        float share = emb_haze_share(emb_view.eye, emb_view.haze.w, emb_in_position.xyz);
        color.rgb = mix(color.rgb, emb_view.haze.rgb * covers, share);
    }
    if (EMB_FOGGED) {
        vec4 cover = EMB_FOG_IN_BANDS ? emb_banded_cover(emb_world_position())
            : emb_fog_cover(emb_frame.fog, emb_fog_sight(emb_fog_texture, emb_frame.fog, emb_world_position()));
        color.rgb = color.rgb * (1.0 - cover.a) + cover.rgb * covers;
    }
    emb_output = emb_for_attachment(color);
}

#endif
