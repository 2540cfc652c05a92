// Gradients, tiles and layers, as paint or as a soft mask. `looks.rs` writes the constants and the records.

const uint LINEAR = 1, RADIAL = 2, CONICAL = 3, SWEEP = 4, TEXEL_ON_PIXEL = 5, FILTERED = 6, TILED = 7, FORM = 7;
const uint RAMP = 8, SILHOUETTE = 8, REPEAT = 16, MIRROR = 32, INVERTED = 64;

// Premultiplied sRGB, from a texel of one of the kinds that `TEXELS` names.
vec4 canonical(vec4 texel, uint kind) {
    if (kind == STRAIGHT_LINEAR || kind == PREMULTIPLIED_LINEAR) {
        texel.rgb = emb_linear_to_srgb(texel.rgb);
    }
    return kind == STRAIGHT_SRGB || kind == STRAIGHT_LINEAR ? vec4(texel.rgb * texel.a, texel.a) : texel;
}

vec4 read(sampler2D source, vec2 uv, uint kind) {
    // An atlas or a layer has one level, and saying so spares the derivatives.
    return kind == ATLAS ? textureLod(source, uv, 0.0) : canonical(texture(source, uv), kind);
}

// The offset of the largest circle through the point, and whether there is one.
vec2 conical(vec2 point, vec4 cone) {
    float a = dot(cone.xy, cone.xy) - cone.w * cone.w, b = dot(point, cone.xy) + cone.z * cone.w;
    float c = dot(point, point) - cone.z * cone.z, square = b * b - a * c;
    // In this form neither root suffers from cancellation, even where the focus lies on the outer circle.
    float q = b + (b < 0.0 ? -1.0 : 1.0) * sqrt(max(square, 0.0));
    vec2 roots = vec2(abs(a) > 1e-6 ? q / a : -1e9, abs(q) > 1e-9 ? c / q : 0.0);
    roots = mix(vec2(-1e9), roots, greaterThanEqual(cone.z + roots * cone.w, vec2(0.0)));
    float offset = max(roots.x, roots.y);
    return vec2(offset, square >= 0.0 && offset > -1e9 ? 1.0 : 0.0);
}

// Premultiplied.
vec4 shade(uint code, uint kind, sampler2D source, vec2 point, vec2 range, vec4 first, vec4 second, uint record) {
    uint form = code & FORM;
    if (form >= TEXEL_ON_PIXEL) {
        if (form == TILED) {
            point = first.xy - range / 2.0 + fract(point) * (first.zw - first.xy + range);
        }
        point = clamp(point, first.xy, first.zw);
        vec4 texel = form == TEXEL_ON_PIXEL ? canonical(texelFetch(source, ivec2(point), 0), kind) : read(source, point, kind);
        return (code & SILHOUETTE) != 0 ? texel.aaaa : texel;
    }
    vec2 found = vec2(point.x, 1.0);
    if (form == RADIAL) {
        found.x = length(point);
    } else if (form == CONICAL) {
        found = conical(point, records[record + 4]);
    } else if (form == SWEEP) {
        found.x = fract(atan(point.y, point.x == 0.0 ? 1e-9 : point.x) / 6.2831853);
    }
    float offset = (code & REPEAT) != 0 ? fract(found.x) : found.x;
    if ((code & MIRROR) != 0) {
        offset = 1.0 - abs(2.0 * fract(offset / 2.0) - 1.0);
    }
    if ((code & RAMP) != 0) {
        return textureLod(source, vec2(clamp(offset, 0.0, 1.0) * range.x + range.y, first.x), 0.0) * found.y;
    }
    vec4 color = mix(first, second, clamp(offset * range.x + range.y, 0.0, 1.0));
    return vec4(color.rgb * color.a, color.a) * found.y;
}
