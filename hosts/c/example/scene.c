#include "scene.h"

#include <math.h>

#include "gpu.h"

const Box BOXES[BOX_COUNT] = {
    {0, {0, -0.1f, 0}, {16, 0.2f, 16}, {0.2f, 0.4f, 0.2f}},
    {0, {-2, 1.75f, -3.25f}, {5, 3.5f, 0.5f}, {0.6f, 0.55f, 0.5f}},
    {0, {-1.2f, 0.5f, -1}, {0.7f, 1, 0.7f}, {1, 0.35f, 0.05f}},
    {0, {1.6f, 0.4f, -0.5f}, {0.8f, 0.8f, 0.8f}, {0.5f, 0.1f, 0.8f}},
    {1, {0, -0.1f, 0}, {16, 0.2f, 16}, {0.15f, 0.3f, 0.8f}},
    {1, {1.2f, 0.6f, 1.5f}, {0.6f, 1.2f, 0.6f}, {0.9f, 0.1f, 0.1f}},
};

static const EmbGrid GRID = {.columns = 32, .rows = 32, .origin = {-8, -8}, .cell_size = {0.5f, 0.5f}};

static void add_portals(EmbWorld world) {
    EmbPortal door, far_side, mirror;
    EmbPortalDesc desc = {
        .struct_size = sizeof desc,
        .pose.position = {-2, 1.4f, -3},
        .outline = EMB_OUTLINE_ELLIPSE,
        .size = {2.4f, 2.6f},
        .rim_width = 0.08f,
        .rim_color = {1, 1, 1, 1},
    };
    EMB(emb_add_portal(world, &desc, &door));
    desc.space = 1;
    desc.pose.position = (EmbVec3){0, 1.4f, -1};
    EMB(emb_add_portal(world, &desc, &far_side));
    EMB(emb_link_portal(door, EMB_LINK_TO, far_side));
    EMB(emb_link_portal(far_side, EMB_LINK_TO, door));

    desc.space = 0;
    desc.outline = EMB_OUTLINE_RECT;
    desc.pose = (EmbPose){.position = {2.8f, 1.4f, -2}, .rotation = {0, sinf(-0.4f), 0, cosf(-0.4f)}};
    EMB(emb_add_portal(world, &desc, &mirror));
    EMB(emb_link_portal(mirror, EMB_LINK_MIRROR, (EmbPortal){0}));
}

static void add_occluders(EmbWorld world, EmbRenderer renderer) {
    static const uint32_t indices[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    EmbVec3 corners[8];
    for (int at = 0; at < 8; at++) corners[at] = (EmbVec3){(at & 1) - 0.5f, (at >> 1 & 1) - 0.5f, (at >> 2) - 0.5f};
    EmbMeshDesc triangles = {
        .struct_size = sizeof triangles,
        .positions = corners,
        .vertex_count = COUNT(corners),
        .indices = indices,
        .index_count = COUNT(indices),
    };
    EmbMesh cube;
    EMB(emb_create_mesh(renderer, &triangles, &cube));
    for (const Box *box = BOXES; box < BOXES + BOX_COUNT; box++) {
        EmbVec3 at = box->center, size = box->size;
        EmbOccluderDesc desc = {
            .struct_size = sizeof desc,
            .mesh = cube,
            .transform = {{size.x, 0, 0, 0, 0, size.y, 0, 0, 0, 0, size.z, 0, at.x, at.y, at.z, 1}},
            .space = box->space,
        };
        EmbOccluder occluder;
        EMB(emb_add_occluder(world, &desc, &occluder));
    }
}

static void add_lamp(EmbWorld world) {
    EmbLampDesc desc = {
        .struct_size = sizeof desc,
        .position = {-0.5f, 3, 1.5f},
        .intensity = 15,
        .range = 20,
        .shadows = true,
        .through_portals = 1,
    };
    EmbLamp lamp;
    EMB(emb_add_lamp(world, &desc, &lamp));
}

// A scout walks across the yard, and the fog shows what it has seen.
static EmbFog explore(EmbWorld world, EmbRenderer renderer) {
    EmbSight sight;
    EMB(emb_create_sight(&(EmbMapDesc){.struct_size = sizeof(EmbMapDesc), .grid = GRID}, &sight));
    for (int x = 3; x >= -1; x--) {
        EmbViewerDesc scout = {.struct_size = sizeof scout, .position = {(float)x, -1}, .radius = 4};
        EMB(emb_set_viewer(sight, 1, &scout));
        EMB(emb_update_sight(sight, world));
    }
    uint8_t cells[32 * 32];
    size_t count;
    EMB(emb_read_sight(sight, 0, 0, cells, sizeof cells, &count));
    EMB(emb_destroy_sight(sight));

    EmbFog fog;
    EMB(emb_create_fog(renderer, &(EmbFogDesc){.struct_size = sizeof(EmbFogDesc), .grid = GRID, .blur = 1}, &fog));
    EMB(emb_update_fog(fog, cells, count));
    EMB(emb_advance_fog(fog, INFINITY));
    return fog;
}

static void fill_disc(EmbCanvas hud, EmbImage image, EmbRect place) {
    EmbShape disc = {.struct_size = sizeof disc, .kind = EMB_SHAPE_KIND_ELLIPSE, .rect = place};
    EmbShape picture = {.struct_size = sizeof picture, .kind = EMB_SHAPE_KIND_IMAGE, .rect = place, .image = image};
    EMB(emb_push_mask(hud, &(EmbMaskDesc){.struct_size = sizeof(EmbMaskDesc), .shape = &disc}));
    EMB(emb_fill(hud, &(EmbShape){.struct_size = sizeof(EmbShape), .rect = place}, NULL));
    EMB(emb_fill(hud, &picture, NULL));
    EMB(emb_pop(hud));
    EMB(emb_destroy_image(image));
}

static EmbCanvas draw_hud(EmbFog fog, VkExtent2D size) {
    uint8_t pixels[64][64][4];
    for (int y = 0; y < 64; y++) {
        for (int x = 0; x < 64; x++) {
            uint8_t *pixel = pixels[y][x];
            pixel[0] = (uint8_t)(4 * x), pixel[1] = (uint8_t)(4 * y), pixel[2] = (x ^ y) & 16 ? 255 : 0, pixel[3] = 255;
        }
    }
    EmbImage badge, minimap;
    EMB(emb_create_image((VkExtent2D){64, 64}, &pixels[0][0][0], sizeof pixels, &badge));
    EMB(emb_create_fog_image(fog, &minimap));

    EmbCanvas hud;
    EMB(emb_create_canvas(&hud));
    EMB(emb_begin_canvas(hud, size, 1));
    fill_disc(hud, badge, (EmbRect){16, 280, 64, 64});
    fill_disc(hud, minimap, (EmbRect){528, 248, 96, 96});
    EmbText name = {.struct_size = sizeof name, .content = "Embrasure", .position = {92, 297}, .size = 24};
    EMB(emb_fill(hud, &(EmbShape){.struct_size = sizeof(EmbShape), .kind = EMB_SHAPE_KIND_TEXT, .text = &name}, NULL));
    return hud;
}

// It stands at (0, 2.5, 5), and looks down by a quarter of a radian.
static EmbCamera place_camera(VkExtent2D size) {
    float c = cosf(0.25f), s = sinf(0.25f), y = 2.5f, z = 5;
    float focal = 1 / tanf(0.5f), aspect = (float)size.width / (float)size.height, least = 0.1f, most = 100;
    float depth = most / (least - most);
    return (EmbCamera){
        .struct_size = sizeof(EmbCamera),
        .view_from_world = {{1, 0, 0, 0, 0, c, s, 0, 0, -s, c, 0, 0, s * z - c * y, -s * y - c * z, 1}},
        .projection = {{focal / aspect, 0, 0, 0, 0, -focal, 0, 0, 0, 0, depth, -1, 0, 0, least * depth, 0}},
    };
}

Scene scene_create(EmbRenderer renderer, VkExtent2D size) {
    Scene scene = {.camera = place_camera(size)};
    EMB(emb_create_world(&scene.world));
    add_portals(scene.world);
    add_occluders(scene.world, renderer);
    add_lamp(scene.world);
    scene.fog = explore(scene.world, renderer);
    scene.hud = draw_hud(scene.fog, size);
    return scene;
}

// Its mesh and its fog go with the renderer.
void scene_destroy(const Scene *scene) {
    EMB(emb_destroy_canvas(scene->hud));
    EMB(emb_destroy_world(scene->world));
}
