// What the example leaves out, and what a renderer refuses. It all runs under validation.

#include "check.h"

static const VkExtent2D SIZE = {64, 64};
static const VkFormat FORMAT = COLOR_FORMAT;
static const EmbColor RED = {1, 0, 0, 1}, GREEN = {0, 1, 0, 1};
// At (0, 0, 2), with a right angle of view and no far plane.
static const EmbCamera CAMERA = {
    .struct_size = sizeof(EmbCamera),
    .view_from_world = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1}},
    .projection = {{1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, -1, 0, 0, -0.1f, 0}},
};

static Gpu gpu;
static Image color, depth;
static EmbPassDesc pass;
static EmbRenderer renderer;
static uint64_t frames;

static void begin_frame(void) {
    EMB(emb_begin_frame(renderer, frames, frames));
    frames++;
    gpu_begin(&gpu);
}

static void end_frame(void) {
    gpu_submit(&gpu);
    EMB(emb_frame_submitted(renderer));
}

static void begin_blue_pass(void) {
    gpu_begin_pass(&gpu, &color, &depth, (VkClearColorValue){{0, 0, 1, 1}});
}

// The colour at the middle of each quarter of the picture, as 0xrrggbb.
static void read_quarters(uint32_t quarters[4]) {
    Buffer buffer = gpu_read(&gpu, &color);
    for (int at = 0; at < 4; at++) {
        const uint8_t *pixel = (uint8_t *)buffer.mapped + 4 * (64 * (16 + at / 2 * 32) + 16 + at % 2 * 32);
        quarters[at] = (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
    }
    gpu_destroy_buffer(&gpu, &buffer);
}

static bool within_a_step(uint32_t shown, uint32_t expected) {
    for (int shift = 0; shift < 24; shift += 8) {
        if (abs((int)(shown >> shift & 0xff) - (int)(expected >> shift & 0xff)) > 1) return false;
    }
    return true;
}

static EmbWorld create_world(EmbLink link, EmbPortal *portal) {
    EmbWorld world;
    EMB(emb_create_world(&world));
    EMB(emb_add_portal(world, DESC(EmbPortalDesc, .size = {3, 3}, .end_color = &GREEN), portal));
    EMB(emb_link_portal(*portal, link, (EmbPortal){0}));
    return world;
}

static EmbPrepared prepare_world(EmbWorld world) {
    EmbPrepared prepared;
    EmbFrameDesc *frame = DESC(EmbFrameDesc, .camera = &CAMERA, .world = world, .lamps = true);
    EMB(emb_prepare(renderer, gpu.commands, frame, &pass, &prepared));
    return prepared;
}

static void an_unfit_device_is_refused(void) {
    EmbRenderer refused;
    EmbRendererDesc desc = gpu_describe(&gpu);
    desc.samples = 3;
    REFUSED(emb_create_renderer(&desc, &refused), UNSUPPORTED, "samples is 3");
    desc = gpu_describe(&gpu), desc.features_13 = &(VkPhysicalDeviceVulkan13Features){0};
    REFUSED(emb_create_renderer(&desc, &refused), UNSUPPORTED, "synchronization2");
    desc = gpu_describe(&gpu), desc.queue_family = 99;
    REFUSED(emb_create_renderer(&desc, &refused), INVALID, "queue family 99");
    desc.device = VK_NULL_HANDLE;
    REFUSED(emb_create_renderer(&desc, &refused), INVALID, "the VkDevice is null");
    desc.get_instance_proc_addr = NULL;
    REFUSED(emb_create_renderer(&desc, &refused), INVALID, "get_instance_proc_addr is null");
}

static void a_frame_that_is_out_of_turn_or_does_not_fit_its_pass_is_refused(void) {
    EmbPortal mirror;
    EmbPrepared prepared;
    EmbFrameDesc *frame = DESC(EmbFrameDesc, .camera = &CAMERA, .world = create_world(EMB_LINK_MIRROR, &mirror));
    REFUSED(emb_prepare(renderer, gpu.commands, frame, &pass, &prepared), INVALID, "begin_frame");
    REFUSED(emb_begin_frame(renderer, 5, 6), INVALID, "number");
    begin_frame();
    REFUSED(emb_prepare(renderer, VK_NULL_HANDLE, frame, &pass, &prepared), INVALID, "VkCommandBuffer is null");
    EmbPassDesc unfit = pass;
    unfit.depth_stencil_format = VK_FORMAT_D32_SFLOAT;
    REFUSED(emb_prepare(renderer, gpu.commands, frame, &unfit, &prepared), INVALID, "stencil");
    unfit.color_formats = &(VkFormat){VK_FORMAT_R8_UINT};
    REFUSED(emb_prepare(renderer, gpu.commands, frame, &unfit, &prepared), UNSUPPORTED, "R8_UINT");
    REFUSED(emb_render(renderer, gpu.commands, frame, DESC(EmbTargetDesc, .extent = SIZE)), INVALID, "VkImage is null");
    frame->camera = DESC(EmbCamera, .space = 0);
    REFUSED(emb_prepare(renderer, gpu.commands, frame, &pass, &prepared), INVALID, "projection is not set");

    prepared = prepare_world(frame->world);
    REFUSED(emb_get_view(prepared, 2, DESC(EmbView, .index = 0)), INVALID, "no view 2");
    REFUSED(emb_get_lamp_binding(prepared, 5, DESC(EmbLampBinding, .grid = {0})), INVALID, "no view shows space 5");
    REFUSED(emb_draw_world(prepared, gpu.commands, NULL, NULL), INVALID, "draw_view is null");
    REFUSED(emb_draw_fog(prepared, gpu.commands), INVALID, "has no fog");
    end_frame();
    REFUSED(emb_draw_canvas(prepared, gpu.commands), BAD_HANDLE, "the EmbPrepared is stale");
    EMB(emb_destroy_world(frame->world));
}

typedef struct Visit {
    EmbPrepared prepared;
    EmbPortal mirror;
    int calls;
} Visit;

static void call_back_in(void *user_data, VkCommandBuffer commands, const EmbView *view, EmbPhase phase) {
    Visit *visit = user_data;
    visit->calls += 1 << 4 * phase;
    CHECK(view->portal.id == (view->level == 1 ? visit->mirror.id : 0) && view->stencil.reference == view->level);
    CHECK((view->front_face == VK_FRONT_FACE_CLOCKWISE) == (view->level == 1));
    EMB(emb_get_lamp_binding(visit->prepared, view->space, DESC(EmbLampBinding, .grid = {0})));
    EMB(emb_update_portal(visit->mirror, DESC(EmbPortalDesc, .size = {1, 1})));
    EMB(emb_set_profiling(renderer, EMB_PROFILING_OFF));
    // These would pull the frame from under it.
    REFUSED(emb_draw_canvas(visit->prepared, commands), INVALID, "is being drawn");
    REFUSED(emb_begin_frame(renderer, frames, frames), INVALID, "is being drawn");
    REFUSED(emb_destroy_renderer(renderer), INVALID, "is being drawn");
}

static void a_callback_sees_each_view_and_phase_and_may_call_back_in(void) {
    Visit visit = {.calls = 0};
    EmbWorld world = create_world(EMB_LINK_MIRROR, &visit.mirror);
    begin_frame();
    visit.prepared = prepare_world(world);
    begin_blue_pass();
    EMB(emb_draw_world(visit.prepared, gpu.commands, call_back_in, &visit));
    vkCmdEndRendering(gpu.commands);
    end_frame();
    CHECK(visit.calls == 0x222);
    EMB(emb_destroy_world(world));
}

typedef struct Asked {
    int phases, ids;
    VkCompareOp depth_compare;
} Asked;

static void note_what_is_asked(void *user_data, VkCommandBuffer commands, const EmbView *view, EmbPhase phase) {
    (void)commands;
    Asked *asked = user_data;
    asked->phases |= 1 << phase;
    asked->ids |= 1 << view->id;
    asked->depth_compare = view->depth_compare;
    CHECK(view->stencil.reference == view->id);
}

static void several_passes_go_through_the_same_tinted_and_hazy_views(void) {
    EmbWorld world;
    EmbPortal portal;
    EMB(emb_create_world(&world));
    // Two mirrors at the top, of which the first lets only green through, and a red rim at the bottom left.
    EmbPortalDesc *desc = DESC(EmbPortalDesc, .size = {1, 1}, .pose.position = {-1, 1, 0}, .tint = &GREEN);
    for (int at = 0; at < 2; at++, desc->pose.position.x = 1, desc->tint = NULL) {
        EMB(emb_add_portal(world, desc, &portal));
        EMB(emb_link_portal(portal, EMB_LINK_MIRROR, (EmbPortal){0}));
    }
    desc->pose.position = (EmbVec3){-1.6f, -1, 0}, desc->rim_width = 0.3f, desc->rim_color = RED;
    EMB(emb_add_portal(world, desc, &portal));
    // The middle of each quarter is about 2.44 from the eye, where this haze covers half.
    EmbFrameDesc *frame = DESC(EmbFrameDesc, .camera = &CAMERA, .world = world, .background = {0, 1, 1, 1},
                               .haze_color = GREEN, .haze_density = logf(2) / 2.44f);

    EmbPassDesc passes[] = {pass, pass, pass};
    passes[1].role = EMB_PASS_ROLE_FORWARD, passes[2].role = EMB_PASS_ROLE_BLENDED;
    EmbPrepared prepared;
    VkDescriptorBufferInfo records;
    begin_frame();
    REFUSED(emb_prepare_passes(renderer, gpu.commands, frame, passes + 2, 1, &prepared), INVALID, "Forward");
    REFUSED(emb_prepare_passes(renderer, gpu.commands, frame, NULL, 1, &prepared), INVALID, "EmbPassDesc is null");
    passes[2].area.extent.width--;
    REFUSED(emb_prepare_passes(renderer, gpu.commands, frame, passes, 3, &prepared), INVALID, "one area");
    passes[2].area = pass.area;
    REFUSED(emb_get_view_records(prepare_world(world), &records), INVALID, "emb_prepare_passes");
    EMB(emb_prepare_passes(renderer, gpu.commands, frame, passes, 3, &prepared));
    EMB(emb_get_view_records(prepared, &records));
    CHECK(records.buffer != VK_NULL_HANDLE && records.range > 0);

    Asked asked[3] = {{0}};
    gpu_begin_pass(&gpu, &color, &depth, (VkClearColorValue){{0, 1, 1, 1}});
    for (size_t at = 0; at < 3; at++) EMB(emb_draw_pass(prepared, gpu.commands, at, note_what_is_asked, &asked[at]));
    REFUSED(emb_draw_pass(prepared, gpu.commands, 3, note_what_is_asked, NULL), INVALID, "pass");
    vkCmdEndRendering(gpu.commands);
    end_frame();
    CHECK(asked[0].phases == 1 && asked[1].phases == 3 && asked[2].phases == 4);
    CHECK(asked[0].ids == 7 && asked[1].ids == 7 && asked[2].ids == 7);
    CHECK(asked[0].depth_compare == VK_COMPARE_OP_LESS && asked[1].depth_compare == VK_COMPARE_OP_LESS_OR_EQUAL);
    uint32_t shown[4];
    read_quarters(shown);
    // Half of the light is 0xbc in sRGB. The haze halves the tint and the rim, and spares the background.
    CHECK(within_a_step(shown[0], 0x00ffbc) && within_a_step(shown[2], 0xbcbc00));
    CHECK(shown[1] == 0x00ffff && shown[3] == 0x00ffff);
    EMB(emb_destroy_world(world));
}

static EmbTimings time_frame(EmbWorld world) {
    EmbTimings timings = {.struct_size = sizeof timings};
    bool found;
    begin_frame();
    prepare_world(world);
    end_frame();
    EMB(emb_begin_frame(renderer, frames, frames));
    EMB(emb_take_timings(renderer, &timings, &found));
    CHECK(found && timings.frame == frames - 1 && timings.cpu_ms > 0);
    CHECK(timings.pass_count > 0 && strlen(timings.passes[0].name) > 0 && timings.passes[0].depth == 0);
    EMB(emb_take_timings(renderer, &timings, &found));
    CHECK(!found);
    return timings;
}

static void timings_count_the_views_that_occluders_hide_and_the_beams(void) {
    struct {
        EmbVec3 position;
        float other;
    } corners[] = {{{-9, -9, 1}, NAN}, {{9, -9, 1}, NAN}, {{0, 9, 1}, NAN}};
    EmbMeshDesc *wall = DESC(EmbMeshDesc, .positions = corners, .stride = sizeof corners[0], .vertex_count = 3,
                             .indices = (uint32_t[]){0, 1, 3}, .index_count = 3);
    EmbMesh mesh;
    REFUSED(emb_create_mesh(renderer, wall, &mesh), INVALID, "3");
    wall->indices = (uint32_t[]){0, 1, 2};
    EMB(emb_create_mesh(renderer, wall, &mesh));

    EmbPortal mirror;
    EmbWorld world = create_world(EMB_LINK_MIRROR, &mirror);
    EmbOccluder occluder;
    EMB(emb_set_profiling(renderer, EMB_PROFILING_LEVELS));
    EMB(emb_add_occluder(world, DESC(EmbOccluderDesc, .mesh = mesh), &occluder));
    EmbTimings timings = time_frame(world);
    CHECK(timings.views == 1 && timings.hidden_portals == 1);

    EmbLamp lamp;
    EMB(emb_update_occluder(occluder, DESC(EmbOccluderDesc, .mesh = mesh, .space = 1)));
    EmbLampDesc *torch = DESC(EmbLampDesc, .position.z = 1, .intensity = 1, .range = 5, .through_portals = 1);
    EMB(emb_add_lamp(world, torch, &lamp));
    EMB(emb_set_sun(world, 0, DESC(EmbSunDesc, .direction.z = -1, .intensity = 1, .through_portals = 1)));
    timings = time_frame(world);
    CHECK(timings.views == 2 && timings.lamps == 1 && timings.beams == 2);

    EMB(emb_remove_lamp(lamp));
    EMB(emb_set_sun(world, 0, NULL));
    EMB(emb_remove_occluder(occluder));
    EMB(emb_destroy_mesh(mesh));
    timings = time_frame(world);
    CHECK(timings.lamps == 0 && timings.beams == 0);
    EMB(emb_destroy_world(world));
}

static void a_canvas_draws_in_the_hosts_pass_with_its_images_gradients_and_groups(void) {
    Image source = gpu_create_image(&gpu, COLOR_FORMAT, SIZE);
    EmbImage image;
    VkImageLayout readable = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    EMB(emb_import_image(renderer, source.view, COLOR_FORMAT, SIZE, readable, &image));
    EmbCanvas canvas;
    EMB(emb_create_canvas(&canvas));
    EMB(emb_fill(canvas, DESC(EmbShape, .kind = EMB_SHAPE_KIND_IMAGE, .image = image, .rect = {0, 0, 32, 32}), NULL));
    // Green and red add up to yellow where the mask is white, which is the bottom left.
    EmbStop stops[] = {{0.4f, {1, 1, 1, 1}}, {0.6f, {0, 0, 0, 1}}};
    EmbShape *bottom = DESC(EmbShape, .rect = {0, 32, 64, 32});
    EmbPaint *fade = DESC(EmbPaint, .stops = stops, .stop_count = 2, .to = {64, 0});
    EMB(emb_push_mask(canvas, DESC(EmbMaskDesc, .mode = EMB_MASK_MODE_LUMINANCE, .shape = bottom, .paint = fade)));
    EMB(emb_fill(canvas, bottom, DESC(EmbPaint, .color = GREEN)));
    EMB(emb_fill(canvas, bottom, DESC(EmbPaint, .color = RED, .additive = true)));
    EMB(emb_pop(canvas));
    // Only this one's shadow falls on the top right.
    EMB(emb_push_group(canvas, DESC(EmbGroupDesc, .shadow_color = RED, .shadow_offset = {0, 12})));
    EMB(emb_fill(canvas, DESC(EmbShape, .rect = {40, 0, 16, 8}), NULL));
    EMB(emb_pop(canvas));

    begin_frame();
    gpu_begin_pass(&gpu, &source, &depth, (VkClearColorValue){{0, 1, 1, 1}});
    vkCmdEndRendering(gpu.commands);
    gpu_transition(&gpu, &source, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, readable);
    EmbPrepared prepared;
    EMB(emb_prepare(renderer, gpu.commands, DESC(EmbFrameDesc, .canvas = canvas), &pass, &prepared));
    // What is prepared needs neither any longer.
    EMB(emb_destroy_canvas(canvas));
    EMB(emb_destroy_image(image));
    begin_blue_pass();
    EMB(emb_draw_canvas(prepared, gpu.commands));
    vkCmdEndRendering(gpu.commands);
    end_frame();
    uint32_t shown[4];
    read_quarters(shown);
    CHECK(shown[0] == 0x00ffff && shown[1] == 0xff0000 && shown[2] == 0xffff00 && shown[3] == 0x0000ff);
    gpu_destroy_image(&gpu, &source);
}

static void draw_nothing(void *user_data, VkCommandBuffer commands, const EmbView *view, EmbPhase phase) {
    (void)user_data, (void)commands, (void)view, (void)phase;
}

static void fog_covers_the_hosts_depth_where_it_is_unexplored(void) {
    EmbFog fog;
    EmbGrid grid = {.columns = 8, .rows = 1, .origin = {-2, -1}, .cell_size = {0.5f, 2}};
    EMB(emb_create_fog(renderer, DESC(EmbFogDesc, .grid = grid), &fog));
    REFUSED(emb_update_fog(fog, (uint8_t[]){2, 2}, 2), INVALID, "8");
    EMB(emb_update_fog(fog, (uint8_t[]){2, 2, 2, 2, 0, 0, 0, 0}, 8));
    VkImageViewCreateInfo only_depth = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = depth.image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = gpu.depth_format,
        .subresourceRange = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1},
    };
    VkImageView view;
    VK(vkCreateImageView(gpu.device, &only_depth, NULL, &view));
    EmbPortal surface;
    EmbWorld world = create_world(EMB_LINK_CLOSED, &surface);

    begin_frame();
    EmbPrepared portals = prepare_world(world), over;
    EmbPassDesc color_only = pass;
    color_only.depth_stencil_format = VK_FORMAT_UNDEFINED;
    VkImageLayout attached = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, readable = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    EmbFogOverlay *overlay = DESC(EmbFogOverlay, .fog = fog, .unexplored = &RED);
    EMB(emb_prepare_fog(renderer, gpu.commands, overlay, &CAMERA, view, readable, &color_only, &over));
    begin_blue_pass();
    EMB(emb_draw_world(portals, gpu.commands, draw_nothing, NULL));
    vkCmdEndRendering(gpu.commands);
    gpu_transition(&gpu, &depth, attached, readable);
    gpu_transition(&gpu, &color, attached, attached);
    VkRenderingAttachmentInfo kept = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = color.view,
        .imageLayout = attached,
    };
    vkCmdBeginRendering(gpu.commands, &(VkRenderingInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                         .renderArea = pass.area,
                                                         .layerCount = 1,
                                                         .colorAttachmentCount = 1,
                                                         .pColorAttachments = &kept});
    REFUSED(emb_draw_canvas(over, gpu.commands), INVALID, "emb_draw_fog");
    EMB(emb_draw_fog(over, gpu.commands));
    vkCmdEndRendering(gpu.commands);
    end_frame();
    uint32_t shown[4];
    read_quarters(shown);
    CHECK(shown[0] == 0x00ff00 && shown[1] == 0xff0000);
    vkDestroyImageView(gpu.device, view, NULL);
    EMB(emb_destroy_fog(fog));
    EMB(emb_destroy_world(world));
}

static void a_second_renderer_takes_the_firsts_pipelines_but_not_its_handles(void) {
    size_t size;
    EMB(emb_save_pipeline_cache(renderer, NULL, 0, &size));
    EmbRendererDesc desc = gpu_describe(&gpu);
    void *cache = malloc(size);
    EMB(emb_save_pipeline_cache(renderer, cache, size, &desc.pipeline_cache_size));
    CHECK(size >= sizeof(VkPipelineCacheHeaderVersionOne));
    desc.pipeline_cache = cache;
    EmbRenderer second;
    EMB(emb_create_renderer(&desc, &second));
    free(cache);

    EmbFog fog;
    EmbImage image;
    EmbCanvas canvas;
    EmbPrepared prepared;
    EMB(emb_create_fog(second, DESC(EmbFogDesc, .grid = {.columns = 1, .rows = 1}), &fog));
    EMB(emb_create_fog_image(fog, &image));
    EMB(emb_create_canvas(&canvas));
    EMB(emb_fill(canvas, DESC(EmbShape, .kind = EMB_SHAPE_KIND_IMAGE, .image = image, .rect = {0, 0, 9, 9}), NULL));
    begin_frame();
    EmbFrameDesc *frame = DESC(EmbFrameDesc, .canvas = canvas);
    REFUSED(emb_prepare(renderer, gpu.commands, frame, &pass, &prepared), BAD_HANDLE, "another renderer");
    end_frame();
    EMB(emb_destroy_renderer(second));
    REFUSED(emb_advance_fog(fog, 1), BAD_HANDLE, "the EmbFog is stale");
    REFUSED(emb_destroy_image(image), BAD_HANDLE, "the EmbImage is stale");
    EMB(emb_destroy_canvas(canvas));
}

int main(void) {
    gpu = gpu_open();
    color = gpu_create_image(&gpu, COLOR_FORMAT, SIZE);
    depth = gpu_create_image(&gpu, gpu.depth_format, SIZE);
    pass = *DESC(EmbPassDesc, .color_formats = &FORMAT, .color_count = 1, .depth_stencil_format = gpu.depth_format,
                 .area.extent = SIZE);
    EmbRendererDesc desc = gpu_describe(&gpu);
    EMB(emb_create_renderer(&desc, &renderer));

    RUN(an_unfit_device_is_refused);
    RUN(a_frame_that_is_out_of_turn_or_does_not_fit_its_pass_is_refused);
    RUN(a_callback_sees_each_view_and_phase_and_may_call_back_in);
    RUN(several_passes_go_through_the_same_tinted_and_hazy_views);
    RUN(timings_count_the_views_that_occluders_hide_and_the_beams);
    RUN(a_canvas_draws_in_the_hosts_pass_with_its_images_gradients_and_groups);
    RUN(fog_covers_the_hosts_depth_where_it_is_unexplored);
    RUN(a_second_renderer_takes_the_firsts_pipelines_but_not_its_handles);

    // What is still prepared goes with it, and the layer would report anything that did not.
    begin_frame();
    EMB(emb_prepare(renderer, gpu.commands, DESC(EmbFrameDesc, .lamps = false), &pass, &(EmbPrepared){0}));
    gpu_submit(&gpu);
    EMB(emb_destroy_renderer(renderer));
    gpu_destroy_image(&gpu, &color);
    gpu_destroy_image(&gpu, &depth);
    gpu_close(&gpu);
    return EXIT_SUCCESS;
}
