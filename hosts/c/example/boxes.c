#include "boxes.h"

#include <math.h>
#include <string.h>

#include "box_frag.h"
#include "box_vert.h"

typedef struct Constants {
    EmbMat4 clip_from_world;
    EmbVec4 clip_plane;
    EmbVec2 clip_margins;
    EmbVec3 center, size, linear_color;
} Constants;

typedef struct Uniforms {
    uint32_t lamps[16];
    float fog[16];
} Uniforms;

static const VkDescriptorType BINDINGS[] = {
    VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,   VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
    VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
};

static void create_sets(const Gpu *gpu, Boxes *boxes) {
    VkDescriptorSetLayoutBinding bindings[COUNT(BINDINGS)];
    VkDescriptorPoolSize sizes[COUNT(BINDINGS)];
    for (uint32_t at = 0; at < COUNT(BINDINGS); at++) {
        bindings[at] = (VkDescriptorSetLayoutBinding){at, BINDINGS[at], 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
        sizes[at] = (VkDescriptorPoolSize){BINDINGS[at], SPACE_COUNT};
    }
    VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = COUNT(bindings),
        .pBindings = bindings,
    };
    VK(vkCreateDescriptorSetLayout(gpu->device, &layout, NULL, &boxes->set_layout));
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = SPACE_COUNT,
        .poolSizeCount = COUNT(sizes),
        .pPoolSizes = sizes,
    };
    VK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &boxes->pool));
    VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = boxes->pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &boxes->set_layout,
    };
    for (int space = 0; space < SPACE_COUNT; space++) {
        VK(vkAllocateDescriptorSets(gpu->device, &set, &boxes->sets[space]));
        boxes->uniforms[space] = gpu_create_buffer(gpu, sizeof(Uniforms), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    }
}

static VkPipelineShaderStageCreateInfo create_stage(const Gpu *gpu, VkShaderStageFlagBits kind, const uint32_t *code,
                                                    size_t size) {
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = size,
        .pCode = code,
    };
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .pName = "main",
    };
    VK(vkCreateShaderModule(gpu->device, &info, NULL, &stage.module));
    return stage;
}

static void create_pipeline(const Gpu *gpu, Boxes *boxes) {
    VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, BOX_vert, sizeof BOX_vert),
        create_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, BOX_frag, sizeof BOX_frag),
    };
    VkDynamicState dynamic[] = {
        VK_DYNAMIC_STATE_VIEWPORT,         VK_DYNAMIC_STATE_SCISSOR,           VK_DYNAMIC_STATE_FRONT_FACE,
        VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, VK_DYNAMIC_STATE_STENCIL_REFERENCE, VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &(VkPipelineRenderingCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
            .colorAttachmentCount = 1,
            .pColorAttachmentFormats = &(VkFormat){COLOR_FORMAT},
            .depthAttachmentFormat = gpu->depth_format,
            .stencilAttachmentFormat = gpu->depth_format,
        },
        .stageCount = COUNT(stages),
        .pStages = stages,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        },
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        },
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            .viewportCount = 1,
            .scissorCount = 1,
        },
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .cullMode = VK_CULL_MODE_BACK_BIT,
            .lineWidth = 1,
        },
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
        },
        .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = VK_TRUE,
            .depthWriteEnable = VK_TRUE,
            .stencilTestEnable = VK_TRUE,
            .front.compareOp = VK_COMPARE_OP_EQUAL,
            .back.compareOp = VK_COMPARE_OP_EQUAL,
        },
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = 1,
            .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf},
        },
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
            .dynamicStateCount = COUNT(dynamic),
            .pDynamicStates = dynamic,
        },
        .layout = boxes->layout,
    };
    VK(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &boxes->pipeline));
    for (size_t at = 0; at < COUNT(stages); at++) vkDestroyShaderModule(gpu->device, stages[at].module, NULL);
}

Boxes boxes_create(const Gpu *gpu) {
    Boxes boxes;
    create_sets(gpu, &boxes);
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &boxes.set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Constants)},
    };
    VK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &boxes.layout));
    create_pipeline(gpu, &boxes);
    return boxes;
}

void boxes_destroy(const Gpu *gpu, const Boxes *boxes) {
    for (int space = 0; space < SPACE_COUNT; space++) gpu_destroy_buffer(gpu, &boxes->uniforms[space]);
    vkDestroyPipeline(gpu->device, boxes->pipeline, NULL);
    vkDestroyPipelineLayout(gpu->device, boxes->layout, NULL);
    vkDestroyDescriptorPool(gpu->device, boxes->pool, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, boxes->set_layout, NULL);
}

void boxes_light(const Gpu *gpu, const Boxes *boxes, uint32_t space, const EmbLampBinding *lamps,
                 const EmbFogBinding *fog) {
    Uniforms *uniforms = boxes->uniforms[space].mapped;
    memcpy(uniforms->lamps, lamps->grid, sizeof uniforms->lamps);
    memcpy(uniforms->fog, fog->parameters, sizeof uniforms->fog);

    VkImageLayout readable = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    VkWriteDescriptorSet writes[] = {
        {.pTexelBufferView = &lamps->records},
        {.pTexelBufferView = &lamps->links},
        {.pImageInfo = &(VkDescriptorImageInfo){lamps->sampler, lamps->shadows, readable}},
        {.pImageInfo = &(VkDescriptorImageInfo){fog->sampler, fog->view, readable}},
        {.pBufferInfo = &(VkDescriptorBufferInfo){boxes->uniforms[space].buffer, 0, VK_WHOLE_SIZE}},
    };
    for (uint32_t at = 0; at < COUNT(writes); at++) {
        writes[at].sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
        writes[at].dstSet = boxes->sets[space];
        writes[at].dstBinding = at;
        writes[at].descriptorCount = 1;
        writes[at].descriptorType = BINDINGS[at];
    }
    vkUpdateDescriptorSets(gpu->device, COUNT(writes), writes, 0, NULL);
}

static bool may_show(const EmbView *view, const Box *box) {
    EmbVec3 at = box->center, size = box->size;
    for (const EmbVec4 *plane = view->frustum; plane < view->frustum + view->frustum_count; plane++) {
        float reach = (fabsf(plane->x) * size.x + fabsf(plane->y) * size.y + fabsf(plane->z) * size.z) / 2;
        if (plane->x * at.x + plane->y * at.y + plane->z * at.z + plane->w < -reach) return false;
    }
    return box->space == view->space;
}

void boxes_draw(void *user_data, VkCommandBuffer commands, const EmbView *view, EmbPhase phase) {
    if (phase != EMB_PHASE_OPAQUE) return;
    const Boxes *boxes = user_data;
    VkPipelineBindPoint graphics = VK_PIPELINE_BIND_POINT_GRAPHICS;
    vkCmdBindPipeline(commands, graphics, boxes->pipeline);
    vkCmdBindDescriptorSets(commands, graphics, boxes->layout, 0, 1, &boxes->sets[view->space], 0, NULL);
    vkCmdSetFrontFace(commands, view->front_face);
    vkCmdSetDepthCompareOp(commands, view->depth_compare);
    vkCmdSetStencilReference(commands, VK_STENCIL_FACE_FRONT_AND_BACK, view->stencil.reference);
    vkCmdSetStencilCompareMask(commands, VK_STENCIL_FACE_FRONT_AND_BACK, view->stencil.compareMask);
    for (const Box *box = BOXES; box < BOXES + BOX_COUNT; box++) {
        if (!may_show(view, box)) continue;
        Constants constants = {
            view->clip_from_world, view->clip_plane, view->clip_margins, box->center, box->size, box->linear_color,
        };
        vkCmdPushConstants(commands, boxes->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof constants, &constants);
        vkCmdDraw(commands, 36, 1, 0, 0);
    }
}
