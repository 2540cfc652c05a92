//! Vulkan's types under their C names, which is how the header comes to use them.

use embrasure::ash::vk;
pub use vk::{
    BufferView as VkBufferView, CommandBuffer as VkCommandBuffer, CompareOp as VkCompareOp,
    DescriptorBufferInfo as VkDescriptorBufferInfo, Device as VkDevice, Extent2D as VkExtent2D, Format as VkFormat,
    FrontFace as VkFrontFace, Image as VkImage, ImageLayout as VkImageLayout, ImageUsageFlags as VkImageUsageFlags,
    ImageView as VkImageView, Instance as VkInstance, PhysicalDevice as VkPhysicalDevice,
    PhysicalDeviceFeatures as VkPhysicalDeviceFeatures,
    PhysicalDeviceVulkan13Features as VkPhysicalDeviceVulkan13Features, Rect2D as VkRect2D, RenderPass as VkRenderPass,
    Sampler as VkSampler, StencilOpState as VkStencilOpState, Viewport as VkViewport,
};

/// cbindgen:ignore
#[allow(non_camel_case_types, reason = "it is Vulkan's name")]
pub type PFN_vkGetInstanceProcAddr = Option<vk::PFN_vkGetInstanceProcAddr>;
