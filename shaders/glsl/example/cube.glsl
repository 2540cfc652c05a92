// One of the 36 vertices of a unit cube, whose faces are in the order -x, +x, -y, +y, -z, +z.
vec3 cube_corner(int vertex) {
    // Bits 0, 1 and 2 of a corner say whether it is at the high end of x, y and z.
    const int CORNERS[36] = int[](
        0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6);
    return vec3((ivec3(CORNERS[vertex]) >> ivec3(0, 1, 2)) & 1) - 0.5;
}
