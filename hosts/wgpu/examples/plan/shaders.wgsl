// Neither stage knows of portals: the view's matrix cuts the boxes at its exit, and the stencil keeps them inside it.

struct Painted {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
}

@vertex
fn box(
    @builtin(vertex_index) index: u32,
    @location(0) color: vec4f,
    @location(1) x: vec4f,
    @location(2) y: vec4f,
    @location(3) z: vec4f,
    @location(4) w: vec4f,
) -> Painted {
    // Bits 0, 1 and 2 of a corner say whether it is at the high end of x, y and z.
    var corners = array<u32, 36>(
        0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6);
    let corner = vec3f((vec3u(corners[index]) >> vec3u(0, 1, 2)) & vec3u(1)) - 0.5;
    return Painted(mat4x4f(x, y, z, w) * vec4f(corner, 1.0), color);
}

@vertex
fn outline(@location(0) color: vec4f, @location(5) position: vec3f) -> Painted {
    return Painted(vec4f(position, 1.0), color);
}

@fragment
fn paint(painted: Painted) -> @location(0) vec4f {
    return painted.color;
}
