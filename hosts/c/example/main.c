// An engine in plain C that keeps its device, its pass and its pipeline, and gains portals, light through them, fog of
// war and a masked HUD. It writes the PNG that it is given the name of, and needs the validation layer.

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include "boxes.h"

static const VkExtent2D SIZE = {640, 360};
// One colour, as Embrasure takes it and as an sRGB attachment is cleared to it.
static const EmbColor SKY = {16 / 255.0f, 32 / 255.0f, 48 / 255.0f, 1};
static const VkClearColorValue LINEAR_SKY = {{0.00518f, 0.01444f, 0.02956f, 1}};

typedef struct Engine {
    Gpu gpu;
    Image color, depth;
    Boxes boxes;
    EmbRenderer renderer;
    Scene scene;
} Engine;

static void light_spaces_in_view(Engine *engine, EmbPrepared prepared) {
    EmbFogOverlay overlay = {.struct_size = sizeof overlay, .fog = engine->scene.fog};
    EmbFogBinding fog = {.struct_size = sizeof fog};
    EMB(emb_get_fog_binding(&overlay, &fog));
    uint32_t count;
    EMB(emb_count_views(prepared, &count));
    for (uint32_t index = 0; index < count; index++) {
        EmbView view = {.struct_size = sizeof view};
        EmbLampBinding lamps = {.struct_size = sizeof lamps};
        EMB(emb_get_view(prepared, index, &view));
        EMB(emb_get_lamp_binding(prepared, view.space, &lamps));
        boxes_light(&engine->gpu, &engine->boxes, view.space, &lamps, &fog);
    }
}

static void draw_world(Engine *engine) {
    EmbFrameDesc frame = {
        .struct_size = sizeof frame,
        .camera = &engine->scene.camera,
        .world = engine->scene.world,
        .background = SKY,
        .lamps = true,
    };
    EmbPassDesc pass = {
        .struct_size = sizeof pass,
        .color_formats = &(VkFormat){COLOR_FORMAT},
        .color_count = 1,
        .depth_stencil_format = engine->gpu.depth_format,
        .area.extent = SIZE,
    };
    EmbPrepared prepared;
    EMB(emb_prepare(engine->renderer, engine->gpu.commands, &frame, &pass, &prepared));
    light_spaces_in_view(engine, prepared);

    gpu_begin_pass(&engine->gpu, &engine->color, &engine->depth, LINEAR_SKY);
    EMB(emb_draw_world(prepared, engine->gpu.commands, boxes_draw, &engine->boxes));
    vkCmdEndRendering(engine->gpu.commands);
}

static void draw_hud(const Engine *engine) {
    EmbFrameDesc frame = {.struct_size = sizeof frame, .canvas = engine->scene.hud};
    EmbTargetDesc target = {
        .struct_size = sizeof target,
        .image = engine->color.image,
        .format = COLOR_FORMAT,
        .extent = SIZE,
        .usage = COLOR_USAGE,
        .entry_layout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
        .exit_layout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
        .keep = true,
    };
    EMB(emb_render(engine->renderer, engine->gpu.commands, &frame, &target));
}

static void print_timings(EmbRenderer renderer) {
    EmbTimings timings = {.struct_size = sizeof timings};
    bool found;
    EMB(emb_take_timings(renderer, &timings, &found));
    if (!found) return;
    printf("frame %u: %u views, %u beams, %.1f ms on the GPU\n", (unsigned)timings.frame, timings.views, timings.beams,
           timings.gpu_ms);
}

static bool save(const Engine *engine, const char *path) {
    Buffer pixels = gpu_read(&engine->gpu, &engine->color);
    png_image png = {.version = PNG_IMAGE_VERSION, .width = SIZE.width, .height = SIZE.height};
    png.format = PNG_FORMAT_RGBA;
    bool saved = png_image_write_to_file(&png, path, 0, pixels.mapped, 0, NULL);
    if (!saved) fprintf(stderr, "%s: %s\n", path, png.message);
    gpu_destroy_buffer(&engine->gpu, &pixels);
    return saved;
}

int main(int count, char **arguments) {
    Engine engine = {.gpu = gpu_open()};
    const Gpu *gpu = &engine.gpu;
    engine.color = gpu_create_image(gpu, COLOR_FORMAT, SIZE);
    engine.depth = gpu_create_image(gpu, gpu->depth_format, SIZE);
    engine.boxes = boxes_create(gpu);

    EmbRendererDesc device = gpu_describe(gpu);
    device.samples = 1;
    EMB(emb_create_renderer(&device, &engine.renderer));
    EMB(emb_set_profiling(engine.renderer, EMB_PROFILING_PASSES));
    engine.scene = scene_create(engine.renderer, SIZE);

    for (uint64_t number = 0; number < 3; number++) {
        // This engine waits for each frame. With two in flight, it would say `number - 1` here.
        EMB(emb_begin_frame(engine.renderer, number, number));
        print_timings(engine.renderer);
        gpu_begin(gpu);
        draw_world(&engine);
        draw_hud(&engine);
        gpu_submit(gpu);
        EMB(emb_frame_submitted(engine.renderer));
    }
    bool saved = save(&engine, count > 1 ? arguments[1] : "c.png");

    scene_destroy(&engine.scene);
    EMB(emb_destroy_renderer(engine.renderer));
    boxes_destroy(gpu, &engine.boxes);
    gpu_destroy_image(gpu, &engine.depth);
    gpu_destroy_image(gpu, &engine.color);
    gpu_close(&engine.gpu);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
