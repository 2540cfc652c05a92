// The engine's own pipeline, which draws the scene's boxes. To work through portals it takes its stencil state and its
// front face from the view, and writes one clip distance.
#ifndef BOXES_H
#define BOXES_H

#include "gpu.h"
#include "scene.h"

typedef struct Boxes {
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    // Each space has lamps of its own.
    VkDescriptorSet sets[SPACE_COUNT];
    Buffer uniforms[SPACE_COUNT];
} Boxes;

Boxes boxes_create(const Gpu *gpu);
void boxes_destroy(const Gpu *gpu, const Boxes *boxes);

// Points a space's set at this frame's lamps and fog. No frame in flight may be using that set.
void boxes_light(const Gpu *gpu, const Boxes *boxes, uint32_t space, const EmbLampBinding *lamps,
                 const EmbFogBinding *fog);

// An EmbDrawView, whose user data is the Boxes.
void boxes_draw(void *user_data, VkCommandBuffer commands, const EmbView *view, EmbPhase phase);

#endif
