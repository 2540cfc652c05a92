// All that needs no GPU: the rules of the interface, travel, the canvas and sight.

#include "check.h"

static EmbWorld create_world(void) {
    EmbWorld world;
    EMB(emb_create_world(&world));
    return world;
}

// What enters the first, at the origin, comes out of the second at x = 10, in space 1 and twice as large.
static void add_pair(EmbWorld world, EmbPortal pair[2]) {
    EMB(emb_add_portal(world, DESC(EmbPortalDesc, .size = {2, 2}), &pair[0]));
    EmbPose beyond = {.position = {10, 0, 0}, .scale = 2};
    EMB(emb_add_portal(world, DESC(EmbPortalDesc, .size = {2, 2}, .pose = beyond, .space = 1), &pair[1]));
    EMB(emb_link_portal(pair[0], EMB_LINK_TO, pair[1]));
    EMB(emb_link_portal(pair[1], EMB_LINK_TO, pair[0]));
}

static size_t count_crossings(EmbWorld world) {
    size_t count;
    EMB(emb_travel(world, DESC(EmbTraveller, .pose.position.z = 1), (EmbVec3){0, 0, -2}, NULL, 0, &count));
    return count;
}

static void null_stale_foreign_and_mistyped_handles_are_errors(void) {
    CHECK(strcmp(emb_last_error(), "") == 0);
    EmbWorld world = create_world(), other = create_world();
    EmbPortal ours[2], theirs[2];
    add_pair(world, ours);
    add_pair(other, theirs);
    REFUSED(emb_destroy_world((EmbWorld){0}), BAD_HANDLE, "the EmbWorld is null");
    REFUSED(emb_destroy_canvas((EmbCanvas){world.id}), BAD_HANDLE, "EmbCanvas");
    REFUSED(emb_link_portal(ours[0], EMB_LINK_TO, theirs[1]), BAD_HANDLE, "another renderer or world");
    CHECK(count_crossings(world) == 1);

    EMB(emb_remove_portal(ours[1]));
    CHECK(count_crossings(world) == 0);
    REFUSED(emb_remove_portal(ours[1]), BAD_HANDLE, "the EmbPortal is stale");
    EMB(emb_destroy_world(world));
    // Nothing that is made afterwards brings them back.
    EmbWorld next = create_world();
    REFUSED(emb_destroy_world(world), BAD_HANDLE, "stale");
    REFUSED(emb_remove_portal(ours[0]), BAD_HANDLE, "stale");
    CHECK(count_crossings(other) == 1);
    EMB(emb_destroy_world(other));
    EMB(emb_destroy_world(next));
}

static void bad_pointers_sizes_and_numbers_are_named(void) {
    EmbWorld world = create_world();
    EmbPortal portal = {77};
    REFUSED(emb_create_world(NULL), INVALID, "to receive the EmbWorld is null");
    REFUSED(emb_add_portal(world, NULL, &portal), INVALID, "the EmbPortalDesc is null");
    CHECK(portal.id == 0);
    REFUSED(emb_add_portal(world, &(EmbPortalDesc){.size = {1, 1}}, &portal), INVALID, "sizeof(EmbPortalDesc)");
    REFUSED(emb_add_portal(world, &(EmbPortalDesc){.struct_size = 4096}, &portal), INVALID, "header newer");
    REFUSED(emb_add_portal(world, DESC(EmbPortalDesc, .outline = 3), &portal), INVALID, "3 is not an EmbOutline");
    REFUSED(emb_add_portal(world, DESC(EmbPortalDesc, .size = {NAN, 1}), &portal), INVALID, "portal");
    EmbPortalDesc *polygon = DESC(EmbPortalDesc, .outline = EMB_OUTLINE_POLYGON, .point_count = 3);
    REFUSED(emb_add_portal(world, polygon, &portal), INVALID, "points is null");
    polygon->points = (EmbVec2[]){{-1, -1}, {1, -1}, {0, 1}};
    EMB(emb_add_portal(world, polygon, &portal));
    polygon->point_count = (size_t)-1;
    REFUSED(emb_update_portal(portal, polygon), INVALID, "points cannot be");
    REFUSED(emb_link_portal(portal, 4, portal), INVALID, "4 is not an EmbLink");

    EmbLamp lamp;
    REFUSED(emb_add_lamp(world, DESC(EmbLampDesc, .range = -1), &lamp), INVALID, "range");
    EMB(emb_add_lamp(world, DESC(EmbLampDesc, .range = 1), &lamp));
    REFUSED(emb_update_lamp(lamp, DESC(EmbLampDesc, .direction.y = 1, .outer_angle = 9)), INVALID, "spot");
    REFUSED(emb_set_sun(world, 0, DESC(EmbSunDesc, .intensity = 1)), INVALID, "direction");
    EMB(emb_destroy_world(world));
}

static void a_structure_from_an_older_header_is_neither_read_nor_written_past_its_end(void) {
    EmbWorld world = create_world();
    EmbPortal pair[2];
    add_pair(world, pair);
    EmbTraveller walker = {
        .struct_size = offsetof(EmbTraveller, velocity),
        .pose.position.z = 1,
        .velocity = {7, 7, 7},
        .pivot = {NAN, NAN, NAN},
    };
    size_t count;
    EMB(emb_travel(world, &walker, (EmbVec3){0, 0, -2}, NULL, 0, &count));
    CHECK(count == 1 && walker.space == 1 && walker.struct_size == offsetof(EmbTraveller, velocity));
    CHECK(walker.velocity.x == 7 && isnan(walker.pivot.x));
    EMB(emb_destroy_world(world));
}

static void bodies_and_rays_come_out_of_the_exit(void) {
    EmbWorld world = create_world();
    EmbPortal pair[2];
    add_pair(world, pair);
    EmbTraveller walker = {.struct_size = sizeof walker, .pose.position.z = 1, .velocity.z = -1};
    EmbVec3 step = {0, 0, -2};
    EmbCrossing crossing;
    size_t count;
    REFUSED(emb_travel(world, &walker, step, &crossing, 0, &count), LIMIT, "1 is needed");
    CHECK(count == 1 && walker.pose.position.z == 1);
    EMB(emb_travel(world, &walker, step, &crossing, 1, &count));
    CHECK(crossing.entry.id == pair[0].id && crossing.exit.id == pair[1].id && walker.space == 1);
    CLOSE(crossing.fraction, 0.5), CLOSE(crossing.transform.m[12], 10), CLOSE(fabsf(walker.pose.rotation.y), 1);
    CLOSE(walker.pose.position.x, 10), CLOSE(walker.pose.position.z, 2);
    CLOSE(walker.pose.scale, 2), CLOSE(walker.velocity.z, 2);

    EmbSegment segments[2];
    EMB(emb_trace(world, 0, (EmbVec3){0, 0, 1}, step, 3, 1, segments, 2, &count));
    CHECK(count == 2 && segments[0].portal.id == pair[0].id && segments[1].portal.id == 0 && segments[1].space == 1);
    CLOSE(segments[0].length, 1), CLOSE(segments[1].length, 4), CLOSE(segments[1].direction.z, 1);

    EmbPiece pieces[2];
    EmbVec3 least = {-0.5f, -0.5f, -0.5f}, most = {0.5f, 0.5f, 0.5f};
    EmbMat4 placed = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0.25f, 1}};
    EMB(emb_split(world, 0, least, most, &placed, pieces, 2, &count));
    CHECK(count == 2 && pieces[0].space == 0 && pieces[1].portal.id == pair[1].id);
    CLOSE(pieces[1].transform.m[12], 10), CLOSE(pieces[1].transform.m[14], -0.5);

    // It keeps its link when it is moved.
    EMB(emb_update_portal(pair[0], DESC(EmbPortalDesc, .size = {2, 2}, .pose.position.z = -0.5f)));
    EMB(emb_split(world, 0, least, most, &placed, pieces, 2, &count));
    CHECK(count == 0 && count_crossings(world) == 1);
    EMB(emb_destroy_world(world));
}

static uint64_t hit(EmbCanvas canvas, float x, float y) {
    uint64_t id;
    EMB(emb_hit_test(canvas, (EmbVec2){x, y}, &id));
    return id;
}

static void hits_follow_masks_clips_strokes_and_transforms(void) {
    EmbCanvas canvas;
    EmbPath triangle;
    EmbVec2 corners[] = {{0, 0}, {40, 0}, {0, 40}};
    EMB(emb_create_canvas(&canvas));
    REFUSED(emb_create_path("MLLL", corners, 3, &triangle), INVALID, "too few");
    REFUSED(emb_create_path("ML", corners, 3, &triangle), INVALID, "too many");
    REFUSED(emb_create_path("MA", corners, 3, &triangle), INVALID, "'A' is not");
    EMB(emb_create_path("MLLZ", corners, 3, &triangle));

    EmbRect box = {0, 0, 40, 40};
    EMB(emb_begin_canvas(canvas, (VkExtent2D){400, 400}, 2));
    EMB(emb_push_clip(canvas, (EmbRect){0, 0, 40, 35}, (EmbVec2){0, 0}));
    EmbShape *hole = DESC(EmbShape, .kind = EMB_SHAPE_KIND_PATH, .path = triangle);
    EMB(emb_push_mask(canvas, DESC(EmbMaskDesc, .shape = hole, .inverted = true)));
    EMB(emb_fill(canvas, DESC(EmbShape, .rect = box), DESC(EmbPaint, .id = 1)));
    EMB(emb_pop(canvas));
    EMB(emb_pop(canvas));
    EMB(emb_push_transform(canvas, (float[]){1, 0, 0, 1, 100, 10}));
    EmbShape *ring = DESC(EmbShape, .kind = EMB_SHAPE_KIND_ELLIPSE, .rect = box, .stroke_width = 4);
    EMB(emb_fill(canvas, ring, DESC(EmbPaint, .id = 2)));
    EMB(emb_pop(canvas));
    EMB(emb_destroy_path(triangle));
    CHECK(hit(canvas, 60, 60) == 1 && hit(canvas, 20, 20) == 0 && hit(canvas, 60, 75) == 0);
    CHECK(hit(canvas, 200, 60) == 2 && hit(canvas, 240, 60) == 0);

    // A bad description is not recorded, but a fault in the canvas stays until it is begun again.
    REFUSED(emb_fill(canvas, hole, NULL), BAD_HANDLE, "EmbPath");
    EMB(emb_fill(canvas, ring, NULL));
    REFUSED(emb_pop(canvas), INVALID, "pop");
    REFUSED(emb_fill(canvas, ring, NULL), INVALID, "pop");
    for (int again = 0; again < 2; again++) REFUSED(emb_begin_canvas(canvas, (VkExtent2D){9, 9}, -1), INVALID, "scale");
    EMB(emb_begin_canvas(canvas, (VkExtent2D){400, 400}, 2));
    CHECK(hit(canvas, 60, 60) == 0);
    EMB(emb_destroy_canvas(canvas));
}

static void text_wraps_and_bad_text_fonts_and_images_are_refused(void) {
    EmbVec2 line, wrapped;
    EMB(emb_measure_text(DESC(EmbText, .content = "two words"), &line));
    EMB(emb_measure_text(DESC(EmbText, .content = "two words", .width = line.x - 5), &wrapped));
    CLOSE(line.y, 20), CLOSE(wrapped.y, 40);
    REFUSED(emb_measure_text(DESC(EmbText, .content = "\xff"), &line), INVALID, "not UTF-8");
    REFUSED(emb_measure_text(DESC(EmbText, .content = "", .font = {12345}), &line), BAD_HANDLE, "EmbFont");
    REFUSED(emb_create_font("no font", 7, &(EmbFont){0}), INVALID, "font");
    REFUSED(emb_create_image((VkExtent2D){2, 2}, (uint8_t[4]){0}, 4, &(EmbImage){0}), INVALID, "bytes");
}

static EmbCellState state_at(EmbSight sight, uint8_t team, uint8_t layer, float x, float z) {
    EmbCellState state;
    EMB(emb_get_sight_at(sight, team, layer, (EmbVec2){x, z}, &state));
    return state;
}

static void sight_stops_at_walls_is_shared_and_survives_a_save(void) {
    EmbTerrain row[6] = {[2].wall = true};
    EmbSight sight, loaded;
    EMB(emb_create_sight(DESC(EmbMapDesc, .grid = {.columns = 6, .rows = 1}, .terrain = row), &sight));
    EMB(emb_set_viewer(sight, 9, DESC(EmbViewerDesc, .position = {0.5f, 0.5f}, .radius = 4, .team = 1)));
    EMB(emb_update_sight(sight, (EmbWorld){0}));
    uint8_t cells[6];
    size_t size;
    EMB(emb_read_sight(sight, 1, 0, cells, 6, &size));
    CHECK(size == 6 && memcmp(cells, "\2\2\2\0\0\0", 6) == 0);

    REFUSED(emb_set_terrain(sight, 0, 2, 0, (EmbTerrain){.level = 16}), LIMIT, "level");
    REFUSED(emb_set_terrain(sight, 1, 2, 0, (EmbTerrain){0}), INVALID, "layer");
    EMB(emb_set_terrain(sight, 0, 2, 0, (EmbTerrain){0}));
    EMB(emb_update_sight(sight, (EmbWorld){0}));
    CHECK(state_at(sight, 2, 0, 4.5f, 0.5f) == EMB_CELL_STATE_UNEXPLORED);
    EMB(emb_share_sight(sight, 1, 2, true));
    CHECK(state_at(sight, 2, 0, 4.5f, 0.5f) == EMB_CELL_STATE_VISIBLE);
    EMB(emb_remove_viewer(sight, 9));
    REFUSED(emb_remove_viewer(sight, 9), BAD_HANDLE, "no viewer 9");

    uint8_t save[1024];
    EMB(emb_save_sight(sight, NULL, 0, &size));
    REFUSED(emb_save_sight(sight, save, size - 1, &size), LIMIT, "is needed");
    EMB(emb_save_sight(sight, save, sizeof save, &size));
    REFUSED(emb_load_sight(save, size - 1, &loaded), INVALID, "damaged");
    EMB(emb_load_sight(save, size, &loaded));
    CHECK(state_at(loaded, 1, 0, 4.5f, 0.5f) == EMB_CELL_STATE_EXPLORED);
    EMB(emb_destroy_sight(sight));
    EMB(emb_destroy_sight(loaded));
}

static void sight_goes_through_a_portal_to_the_layer_of_its_space(void) {
    EmbWorld world = create_world();
    EmbPortal pair[2];
    add_pair(world, pair);
    EmbMapDesc *map = DESC(EmbMapDesc, .grid = {.columns = 32, .rows = 32, .origin = {-16, -16}});
    EmbSight sight;
    uint8_t layer;
    EMB(emb_create_sight(map, &sight));
    EMB(emb_add_sight_layer(sight, map, &layer));
    EmbViewerDesc *scout = DESC(EmbViewerDesc, .position = {0.5f, 2.5f}, .radius = 6, .facing = {0, -1}, .angle = 2);
    EMB(emb_set_viewer(sight, 1, scout));
    EMB(emb_update_sight(sight, world));
    CHECK(layer == 1 && state_at(sight, 0, 1, 9.5f, 3.5f) == EMB_CELL_STATE_VISIBLE);
    CHECK(state_at(sight, 0, 1, 9.5f, -3.5f) == EMB_CELL_STATE_UNEXPLORED);
    CHECK(state_at(sight, 0, 0, 0.5f, 5.5f) == EMB_CELL_STATE_UNEXPLORED);
    EMB(emb_destroy_sight(sight));
    EMB(emb_destroy_world(world));
}

int main(void) {
    RUN(null_stale_foreign_and_mistyped_handles_are_errors);
    RUN(bad_pointers_sizes_and_numbers_are_named);
    RUN(a_structure_from_an_older_header_is_neither_read_nor_written_past_its_end);
    RUN(bodies_and_rays_come_out_of_the_exit);
    RUN(hits_follow_masks_clips_strokes_and_transforms);
    RUN(text_wraps_and_bad_text_fonts_and_images_are_refused);
    RUN(sight_stops_at_walls_is_shared_and_survives_a_save);
    RUN(sight_goes_through_a_portal_to_the_layer_of_its_space);
    return EXIT_SUCCESS;
}
