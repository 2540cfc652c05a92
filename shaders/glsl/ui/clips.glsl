// The masks that are applied by their distance. They read the fragment stage's inputs.

// How much of this fragment a clip lets through. `footprint` holds a screen pixel's sides in canvas pixels.
float clip_coverage(Clip clip, mat2 footprint) {
    mat2 rows = mat2(clip.rows);
    vec2 point = pixel_and_uv.xy * rows + clip.place.xy;
    vec2 past = abs(point) - clip.place.zw;
    float radius = abs(clip.edge.z) - 1.0;
    if (!INTRICATE_CLIPS) {
        // The clip's space is in pixels already.
        float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - radius;
        float inside = clamp(min(0.5 - outside, 2.0 * (min(clip.place.z, clip.place.w) + radius)), 0.0, 1.0);
        return clip.edge.z < 0.0 ? 1.0 - inside : inside;
    }

    // Dividing a distance in the clip's space by its slope gives pixels, under any transform.
    vec2 per_pixel = sqrt(vec2(dot(rows[0], rows[0]), dot(rows[1], rows[1])));
    vec2 per_screen_pixel = IN_WORLD ? vec2(length(rows[0] * footprint), length(rows[1] * footprint)) : per_pixel;
    vec2 sides = (0.5 * per_screen_pixel + radius - past) / max(clip.edge.xy * per_pixel, per_screen_pixel);

    vec2 corner = max(past, 1e-6);
    float from_center = length(corner);
    vec2 normal = corner / from_center;
    vec2 gradient = rows * mix(normal, -normal, lessThan(point, vec2(0.0)));
    float slope = length(IN_WORLD ? gradient * footprint : gradient);
    float fade = length(normal * clip.edge.xy * per_pixel);
    float rounded = (0.5 * slope + radius - from_center) / max(fade, slope);

    float inside = clamp(min(past.x, past.y) > 0.0 ? rounded : min(sides.x, sides.y), 0.0, 1.0);
    // A shape thinner than a pixel cannot cover more than its thickness.
    vec2 thickness = 2.0 * (clip.place.zw + radius) / per_screen_pixel;
    inside = min(inside, min(thickness.x, thickness.y));
    return clip.edge.z < 0.0 ? 1.0 - inside : inside;
}

// Fades multiply. Hard edges take the least instead, so that an edge which two clips share is not dimmed twice.
float combine(float coverage, Clip clip, mat2 footprint) {
    float own = clip_coverage(clip, footprint);
    return clip.edge.x + clip.edge.y > 0.0 ? coverage * own : min(coverage, own);
}

float clips_coverage() {
    mat2 footprint = mat2(1.0);
    if (IN_WORLD) {
        footprint = mat2(dFdx(pixel_and_uv.xy), dFdy(pixel_and_uv.xy));
    }
    float coverage = 1.0;
    if (CLIPS > 0) {
        coverage = clip_coverage(first_clip, footprint);
    }
    if (POLYGON) {
        vec4 nearest = min(polygon_sides[0], polygon_sides[1]);
        coverage *= clamp(min(min(nearest.x, nearest.y), min(nearest.z, nearest.w)) + 0.5, 0.0, 1.0);
    }
    Clip second_clip = spare;
    if (CLIPS > 1) {
        if (FADE != 0) {
            second_clip = load_clip(uint(first_clip.edge.w));
        }
        coverage = combine(coverage, second_clip, footprint);
    }
    if (CLIPS > 2) {
        for (uint next = uint(second_clip.edge.w); next != 0 && coverage > 0.0;) {
            Clip clip = load_clip(next);
            coverage = combine(coverage, clip, footprint);
            next = uint(clip.edge.w);
        }
    }
    return coverage;
}
