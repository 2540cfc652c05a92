// What any Vulkan program already has: a device, images, buffers and a way to submit. A failure ends the program.
#ifndef GPU_H
#define GPU_H

#include <embrasure.h>

#define VK(call) gpu_check_vulkan(call, #call)
#define EMB(call) gpu_check_embrasure(call, #call)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define COLOR_FORMAT VK_FORMAT_R8G8B8A8_SRGB
#define COLOR_USAGE (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT)

typedef struct Gpu {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    VkPhysicalDeviceFeatures features;
    VkPhysicalDeviceVulkan13Features features_13;
    VkDevice device;
    uint32_t family;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFormat depth_format;
} Gpu;

typedef struct Image {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkImageAspectFlags aspects;
    VkExtent2D extent;
} Image;

typedef struct Buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped;
} Buffer;

void gpu_check_vulkan(VkResult result, const char *call);
void gpu_check_embrasure(EmbResult result, const char *call);

// A device under the validation layer. Closing it fails the program if the layer has reported anything.
Gpu gpu_open(void);
void gpu_close(Gpu *gpu);
EmbRendererDesc gpu_describe(const Gpu *gpu);

// Starts to record into `gpu->commands`; submits that, and waits.
void gpu_begin(const Gpu *gpu);
void gpu_submit(const Gpu *gpu);

// An attachment that can be sampled, of COLOR_FORMAT or of the device's depth format.
Image gpu_create_image(const Gpu *gpu, VkFormat format, VkExtent2D extent);
void gpu_destroy_image(const Gpu *gpu, const Image *image);
Buffer gpu_create_buffer(const Gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage);
void gpu_destroy_buffer(const Gpu *gpu, const Buffer *buffer);

void gpu_transition(const Gpu *gpu, const Image *image, VkImageLayout from, VkImageLayout to);
// Begins dynamic rendering with both cleared, and leaves them in VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL.
void gpu_begin_pass(const Gpu *gpu, const Image *color, const Image *depth, VkClearColorValue clear);
// The pixels of a colour image that is in VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL.
Buffer gpu_read(const Gpu *gpu, const Image *color);

#endif
