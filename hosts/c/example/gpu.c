#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>

static unsigned validation_errors;

static void fail(const char *what, const char *why) {
    fprintf(stderr, "%s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

void gpu_check_vulkan(VkResult result, const char *call) {
    if (result < VK_SUCCESS) {
        char code[32];
        snprintf(code, sizeof code, "VkResult %d", (int)result);
        fail(call, code);
    }
}

void gpu_check_embrasure(EmbResult result, const char *call) {
    if (result != EMB_RESULT_OK) fail(call, emb_last_error());
}

static VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                             VkDebugUtilsMessageTypeFlagsEXT type,
                                             const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)type, (void)user;
    fprintf(stderr, "%s\n", data->pMessage);
    validation_errors++;
    return VK_FALSE;
}

static void create_instance(Gpu *gpu) {
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT checks = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &synchronization,
    };
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = &checks,
        .pApplicationInfo = &application,
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = COUNT(extensions),
        .ppEnabledExtensionNames = extensions,
    };
    VkResult created = vkCreateInstance(&instance, NULL, &gpu->instance);
    if (created == VK_ERROR_LAYER_NOT_PRESENT) fail(layer, "is not installed");
    if (created == VK_ERROR_INCOMPATIBLE_DRIVER) fail("Vulkan", "has no driver");
    VK(created);

    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = report,
    };
    PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(gpu->instance, "vkCreateDebugUtilsMessengerEXT");
    VK(create(gpu->instance, &messenger, NULL, &gpu->messenger));
}

static void choose_device(Gpu *gpu) {
    uint32_t count = 1;
    VK(vkEnumeratePhysicalDevices(gpu->instance, &count, &gpu->physical));
    if (count == 0) fail("Vulkan", "has no device");

    VkQueueFamilyProperties families[16];
    count = COUNT(families);
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &count, families);
    while (gpu->family + 1 < count && !(families[gpu->family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) gpu->family++;

    VkFormatProperties d24;
    vkGetPhysicalDeviceFormatProperties(gpu->physical, VK_FORMAT_D24_UNORM_S8_UINT, &d24);
    gpu->depth_format = d24.optimalTilingFeatures ? VK_FORMAT_D24_UNORM_S8_UINT : VK_FORMAT_D32_SFLOAT_S8_UINT;
}

Gpu gpu_open(void) {
    Gpu gpu = {.features_13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    create_instance(&gpu);
    choose_device(&gpu);

    // Embrasure adds what it can use to whatever else the engine enables.
    EMB(emb_enable_features(vkGetInstanceProcAddr, gpu.instance, gpu.physical, &gpu.features, &gpu.features_13));

    float priority = 1;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = gpu.family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &gpu.features_13,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .pEnabledFeatures = &gpu.features,
    };
    VK(vkCreateDevice(gpu.physical, &device, NULL, &gpu.device));
    vkGetDeviceQueue(gpu.device, gpu.family, 0, &gpu.queue);

    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = gpu.family,
    };
    VK(vkCreateCommandPool(gpu.device, &pool, NULL, &gpu.pool));
    VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = gpu.pool,
        .commandBufferCount = 1,
    };
    VK(vkAllocateCommandBuffers(gpu.device, &commands, &gpu.commands));
    return gpu;
}

void gpu_close(Gpu *gpu) {
    vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
    // The layer reports whatever is still left on the device.
    vkDestroyDevice(gpu->device, NULL);
    PFN_vkDestroyDebugUtilsMessengerEXT destroy =
        (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(gpu->instance, "vkDestroyDebugUtilsMessengerEXT");
    destroy(gpu->instance, gpu->messenger, NULL);
    vkDestroyInstance(gpu->instance, NULL);
    if (validation_errors > 0) fail("Vulkan validation", "failed");
}

EmbRendererDesc gpu_describe(const Gpu *gpu) {
    return (EmbRendererDesc){
        .struct_size = sizeof(EmbRendererDesc),
        .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = gpu->instance,
        .physical_device = gpu->physical,
        .device = gpu->device,
        .queue_family = gpu->family,
        .features = &gpu->features,
        .features_13 = &gpu->features_13,
        .debug_utils = true,
    };
}

void gpu_begin(const Gpu *gpu) {
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VK(vkResetCommandPool(gpu->device, gpu->pool, 0));
    VK(vkBeginCommandBuffer(gpu->commands, &begin));
}

void gpu_submit(const Gpu *gpu) {
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &gpu->commands,
    };
    VK(vkEndCommandBuffer(gpu->commands));
    VK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(gpu->queue));
}

static VkDeviceMemory allocate(const Gpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &offered);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    // Vulkan guarantees a type for both kinds that are asked for here.
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (offered.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags) {
        info.memoryTypeIndex++;
    }
    VkDeviceMemory memory;
    VK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
    return memory;
}

Image gpu_create_image(const Gpu *gpu, VkFormat format, VkExtent2D extent) {
    bool is_color = format == COLOR_FORMAT;
    Image image = {
        .aspects = is_color ? VK_IMAGE_ASPECT_COLOR_BIT : VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT,
        .extent = extent,
    };
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {extent.width, extent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | (is_color ? COLOR_USAGE : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT),
    };
    VK(vkCreateImage(gpu->device, &info, NULL, &image.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image.image, &needs);
    image.memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VK(vkBindImageMemory(gpu->device, image.image, image.memory, 0));
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image.image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {image.aspects, 0, 1, 0, 1},
    };
    VK(vkCreateImageView(gpu->device, &view, NULL, &image.view));
    return image;
}

void gpu_destroy_image(const Gpu *gpu, const Image *image) {
    vkDestroyImageView(gpu->device, image->view, NULL);
    vkDestroyImage(gpu->device, image->image, NULL);
    vkFreeMemory(gpu->device, image->memory, NULL);
}

Buffer gpu_create_buffer(const Gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage) {
    Buffer buffer;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer.buffer, &needs);
    buffer.memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkBindBufferMemory(gpu->device, buffer.buffer, buffer.memory, 0));
    VK(vkMapMemory(gpu->device, buffer.memory, 0, size, 0, &buffer.mapped));
    return buffer;
}

void gpu_destroy_buffer(const Gpu *gpu, const Buffer *buffer) {
    vkDestroyBuffer(gpu->device, buffer->buffer, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
}

// It waits for everything, which is simple and slow.
void gpu_transition(const Gpu *gpu, const Image *image, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = image->image,
        .subresourceRange = {image->aspects, 0, 1, 0, 1},
    };
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(gpu->commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
}

void gpu_begin_pass(const Gpu *gpu, const Image *color, const Image *depth, VkClearColorValue clear) {
    gpu_transition(gpu, color, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    gpu_transition(gpu, depth, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    VkRenderingAttachmentInfo colors = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = color->view,
        .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue.color = clear,
    };
    VkRenderingAttachmentInfo depths = colors;
    depths.imageView = depth->view;
    depths.clearValue.depthStencil = (VkClearDepthStencilValue){.depth = 1};
    VkRenderingInfo pass = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = color->extent,
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &colors,
        .pDepthAttachment = &depths,
        .pStencilAttachment = &depths,
    };
    vkCmdBeginRendering(gpu->commands, &pass);
}

Buffer gpu_read(const Gpu *gpu, const Image *color) {
    uint32_t width = color->extent.width, height = color->extent.height;
    Buffer pixels = gpu_create_buffer(gpu, (VkDeviceSize)width * height * 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkBufferImageCopy all = {.imageSubresource = {color->aspects, 0, 0, 1}, .imageExtent = {width, height, 1}};
    VkMemoryBarrier for_host = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    gpu_begin(gpu);
    gpu_transition(gpu, color, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(gpu->commands, color->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.buffer, 1, &all);
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &for_host, 0,
                         NULL, 0, NULL);
    gpu_submit(gpu);
    return pixels;
}
