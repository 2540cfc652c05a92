// The blend functions of the W3C's Compositing and Blending, numbered as `BlendMode` is.

float luminosity(vec3 color) {
    return dot(color, vec3(0.3, 0.59, 0.11));
}

float least(vec3 color) {
    return min(color.r, min(color.g, color.b));
}

float greatest(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

vec3 with_luminosity(vec3 color, vec3 like) {
    float wanted = luminosity(like);
    vec3 chroma = color - luminosity(color);
    // Towards grey, until every channel is in range.
    return wanted + chroma * min(1.0, min(wanted / max(-least(chroma), 1e-6), (1.0 - wanted) / max(greatest(chroma), 1e-6)));
}

vec3 with_saturation(vec3 color, vec3 like) {
    return (color - least(color)) * (greatest(like) - least(like)) / max(greatest(color) - least(color), 1e-4);
}

vec3 hard_light(vec3 under, vec3 top) {
    return mix(2.0 * under * top, 1.0 - 2.0 * (1.0 - under) * (1.0 - top), greaterThan(top, vec3(0.5)));
}

vec3 soft_light(vec3 under, vec3 top) {
    vec3 lifted = mix(((16.0 * under - 12.0) * under + 4.0) * under, sqrt(under), greaterThan(under, vec3(0.25)));
    return under + (2.0 * top - 1.0) * mix(under * (1.0 - under), lifted - under, greaterThan(top, vec3(0.5)));
}

vec3 blend(int mode, vec3 under, vec3 top) {
    switch (mode) {
    case 1: return under * top;
    case 2: return under + top - under * top;
    case 3: return hard_light(top, under);
    case 4: return min(under, top);
    case 5: return max(under, top);
    case 6: return min(under / max(1.0 - top, 1e-4), 1.0);
    case 7: return 1.0 - min((1.0 - under) / max(top, 1e-4), 1.0);
    case 8: return hard_light(under, top);
    case 9: return soft_light(under, top);
    case 10: return abs(under - top);
    case 11: return under + top - 2.0 * under * top;
    case 12: return with_luminosity(with_saturation(top, under), under);
    case 13: return with_luminosity(with_saturation(under, top), under);
    case 14: return with_luminosity(top, under);
    case 15: return with_luminosity(under, top);
    default: return top;
    }
}
