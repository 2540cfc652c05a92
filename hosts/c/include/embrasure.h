// Embrasure: recursive portals, UI masks and fog of war for an engine on Vulkan 1.3. MIT OR Apache-2.0.
// Generated from hosts/c/src. The guide is docs/c.md.
//
// - Every function but emb_last_error returns an EmbResult, and emb_last_error then says why it failed.
// - Zero each structure, and set its struct_size. A field that is left zero takes the default in its brackets.
//   Structures with a struct_size may gain fields at their end; the others never change.
// - A handle is a value. One that is null (zero) or stale is an error, never a crash.
// - A pointer points to what its type and count say, and is not kept after the call. Null is an error, unless the
//   count is zero or a default is given.
// - Vulkan objects must be what they are described as, and Vulkan's own rules on threads hold for them.
// - Any function may be called from any thread, and from within an EmbDrawView unless it would end that frame.

#ifndef EMBRASURE_H
#define EMBRASURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

// How a call went. Later releases may add codes, so treat any but `EMB_RESULT_OK` as a failure.
enum EmbResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It succeeded.
    EMB_RESULT_OK = 0,
    // A pointer is null, a value makes no sense, or the call came out of turn.
    EMB_RESULT_INVALID = 1,
    // A handle is null or destroyed, or belongs to another renderer or world.
    EMB_RESULT_BAD_HANDLE = 2,
    // The device lacks a feature or a format, or it was not enabled.
    EMB_RESULT_UNSUPPORTED = 3,
    // A limit was passed, or a buffer is too small.
    EMB_RESULT_LIMIT = 4,
    // Host or device memory ran out.
    EMB_RESULT_OUT_OF_MEMORY = 5,
    // The device was lost. Destroy the renderer.
    EMB_RESULT_DEVICE_LOST = 6,
    // Another Vulkan call failed.
    EMB_RESULT_VULKAN = 7,
    // A fault in Embrasure itself. Destroy the objects that the call was given.
    EMB_RESULT_INTERNAL = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum EmbResult EmbResult;
#else
typedef uint32_t EmbResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A portal's shape.
enum EmbOutline
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A rectangle of its `size`.
    EMB_OUTLINE_RECT = 0,
    // An ellipse of its `size`.
    EMB_OUTLINE_ELLIPSE = 1,
    // A polygon of its `points`, convex or not.
    EMB_OUTLINE_POLYGON = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum EmbOutline EmbOutline;
#else
typedef uint32_t EmbOutline;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a portal leads.
enum EmbLink
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Nowhere yet: it shows its end colour, and nothing passes.
    EMB_LINK_CLOSED = 0,
    // Out of its exit.
    EMB_LINK_TO = 1,
    // Back, reflected. Travel ignores it.
    EMB_LINK_MIRROR = 2,
    // Nowhere, and it is not drawn: it is only the far end of a one-way pair.
    EMB_LINK_EXIT_ONLY = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum EmbLink EmbLink;
#else
typedef uint32_t EmbLink;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What one of several passes through the same views is for.
enum EmbPassRole
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A depth prepass, a G-buffer, decals and the like. You are asked for `EMB_PHASE_OPAQUE`.
    EMB_PASS_ROLE_OPAQUE = 0,
    // The one pass in which the lit picture gets the portals' rims and faces. You are asked for that and the sky.
    EMB_PASS_ROLE_FORWARD = 1,
    // A later one, in which you are asked for `EMB_PHASE_BLENDED`. It closes the portals.
    EMB_PASS_ROLE_BLENDED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum EmbPassRole EmbPassRole;
#else
typedef uint32_t EmbPassRole;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What you are asked to draw in a view. Draw nothing in a phase that you do not know.
enum EmbPhase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Its opaque objects, with depth written, before its portals open.
    EMB_PHASE_OPAQUE = 0,
    // Its sky, wherever the depth is still the far one.
    EMB_PHASE_SKY = 1,
    // Its blended objects, back to front.
    EMB_PHASE_BLENDED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum EmbPhase EmbPhase;
#else
typedef uint32_t EmbPhase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which of a shape's fields describe it.
enum EmbShapeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Its `rect`, with corners of `radius`.
    EMB_SHAPE_KIND_RECT = 0,
    // The ellipse that fits its `rect`.
    EMB_SHAPE_KIND_ELLIPSE = 1,
    // Its `path`.
    EMB_SHAPE_KIND_PATH = 2,
    // Its `image`, stretched over its `rect`.
    EMB_SHAPE_KIND_IMAGE = 3,
    // Its `text`.
    EMB_SHAPE_KIND_TEXT = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum EmbShapeKind EmbShapeKind;
#else
typedef uint32_t EmbShapeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where lines sit within a text's width.
enum EmbAlign
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Where its script starts: left for English, right for Arabic.
    EMB_ALIGN_START = 0,
    // At the left edge.
    EMB_ALIGN_LEFT = 1,
    // In the middle.
    EMB_ALIGN_CENTER = 2,
    // At the right edge.
    EMB_ALIGN_RIGHT = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum EmbAlign EmbAlign;
#else
typedef uint32_t EmbAlign;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a mask lets its content through.
enum EmbMaskMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Inside its shape. An image or a text is cut at an alpha of a half, and takes a stencil level.
    EMB_MASK_MODE_SHAPE = 0,
    // By the alpha of its shape in its paint.
    EMB_MASK_MODE_ALPHA = 1,
    // By that alpha times the luminance, as in SVG.
    EMB_MASK_MODE_LUMINANCE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum EmbMaskMode EmbMaskMode;
#else
typedef uint32_t EmbMaskMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a team knows of a cell.
enum EmbCellState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Never seen.
    EMB_CELL_STATE_UNEXPLORED = 0,
    // Seen before, but not now.
    EMB_CELL_STATE_EXPLORED = 1,
    // Seen now.
    EMB_CELL_STATE_VISIBLE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum EmbCellState EmbCellState;
#else
typedef uint8_t EmbCellState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How finely frames are timed.
enum EmbProfiling
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Not at all, as at first.
    EMB_PROFILING_OFF = 0,
    // By pass. This is cheap enough to leave on.
    EMB_PROFILING_PASSES = 1,
    // Within the world's passes, by portal level too.
    EMB_PROFILING_LEVELS = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum EmbProfiling EmbProfiling;
#else
typedef uint32_t EmbProfiling;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Your Vulkan 1.3 device, and what is chosen once.
typedef struct EmbRendererDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // Every Vulkan function is found through this, so Embrasure links no loader.
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    // Made for Vulkan 1.3 or later.
    VkInstance instance;
    // The one that `device` was made on.
    VkPhysicalDevice physical_device;
    // It outlives the renderer.
    VkDevice device;
    // The family that will run the commands, with graphics and compute.
    uint32_t queue_family;
    // What the device was created with. Nothing else is used.
    const VkPhysicalDeviceFeatures *features;
    // Likewise. Only `synchronization2` is required.
    const VkPhysicalDeviceVulkan13Features *features_13;
    // Whether `VK_EXT_debug_utils` is enabled, so that objects and scopes get names.
    bool debug_utils;
    // Cuts views at their exits by the projection's near plane, so that your shaders need no clip distance. That is
    // also done where `shaderClipDistance` is not enabled.
    bool oblique_clip;
    // The samples for each pixel in `emb_render` (4).
    uint32_t samples;
    // What `emb_save_pipeline_cache` gave in an earlier run, or null.
    const void *pipeline_cache;
    // Its length in bytes.
    size_t pipeline_cache_size;
} EmbRendererDesc;

// Records into your command buffers. It never submits, waits or touches a queue.
typedef struct EmbRenderer {
    uint64_t id;
} EmbRenderer;

// Portals, lamps and occluders. It needs no GPU, and is meant to be kept and edited.
//
// All that is in it is in a `space`: a separate place with its own coordinates, numbered as you like. A view shows
// only the space that it is in, so spaces may overlap, and only portals lead from one to another.
typedef struct EmbWorld {
    uint64_t id;
} EmbWorld;

// A point or a direction. The world is right-handed, with Y up.
typedef struct EmbVec3 {
    float x;
    float y;
    float z;
} EmbVec3;

// sRGB-encoded channels from 0 to 1, with straight alpha.
typedef struct EmbColor {
    float r;
    float g;
    float b;
    float a;
} EmbColor;

// All of a lamp.
typedef struct EmbLampDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // Where it is.
    struct EmbVec3 position;
    // The space that it is in.
    uint32_t space;
    // Its colour (white).
    struct EmbColor color;
    // At 1, white that faces it one unit away shows white. It falls with the square of the distance.
    float intensity;
    // The distance at which it has faded to nothing.
    float range;
    // A spot's axis (it shines all round).
    struct EmbVec3 direction;
    // The radians from that axis within which it is at full strength.
    float inner_angle;
    // The radians at which it has faded to nothing.
    float outer_angle;
    // Whether occluders cast shadows in it.
    bool shadows;
    // How many portals and mirrors its light may pass.
    uint8_t through_portals;
} EmbLampDesc;

// Light from one point, all round or in a cone. As it comes out of a portal or off a mirror, it is a beam.
typedef struct EmbLamp {
    uint64_t id;
} EmbLamp;

// The sun of one space. You light your surfaces with it yourself; Embrasure gives you its beams.
typedef struct EmbSunDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // The way that its light travels.
    struct EmbVec3 direction;
    // Its colour (white).
    struct EmbColor color;
    // At 1, white that faces it shows white.
    float intensity;
    // Whether occluders cast shadows in its beams.
    bool shadows;
    // How many portals and mirrors its light may pass.
    uint8_t through_portals;
} EmbSunDesc;

// What is ready to be drawn inside your pass. It lasts until `emb_frame_submitted` or the next `emb_begin_frame`.
//
// Drawing leaves the bound pipeline, sets, buffers and dynamic state undefined. Where it needs the stencil, it first
// zeroes the bits that the frame does not reserve.
typedef struct EmbPrepared {
    uint64_t id;
} EmbPrepared;

// What `embrasure/v1/lamps.glsl` needs to light a surface with one space's lamps and beams. It lasts for the frame.
typedef struct EmbLampBinding {
    // Its own `sizeof`.
    uint32_t struct_size;
    // A uniform texel buffer, declared as `usamplerBuffer`.
    VkBufferView records;
    // Another.
    VkBufferView links;
    // The shadow atlas, in `VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL`, declared as `sampler2DShadow`.
    VkImageView shadows;
    // Its sampler.
    VkSampler sampler;
    // The bytes of an `EmbLampGrid`, in std140 and std430 alike.
    uint32_t grid[16];
} EmbLampBinding;

// Indexed triangles, counter-clockwise when seen from the front.
typedef struct EmbMeshDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // The first vertex's three floats.
    const void *positions;
    // The bytes from one position to the next (12).
    size_t stride;
    // How many positions there are.
    size_t vertex_count;
    // Three for each triangle.
    const uint32_t *indices;
    // How many indices there are.
    size_t index_count;
} EmbMeshDesc;

// An occluder's triangles.
typedef struct EmbMesh {
    uint64_t id;
} EmbMesh;

// A matrix that multiplies column vectors.
typedef struct EmbMat4 {
    // Column by column, as in GLSL and GLM. Where one is given, all zeroes is the identity.
    float m[16];
} EmbMat4;

// Where an occluder stands.
typedef struct EmbOccluderDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // Its shape, from the renderer that will draw the world.
    struct EmbMesh mesh;
    // From the mesh's coordinates to its space's.
    struct EmbMat4 transform;
    // The space that it is in.
    uint32_t space;
} EmbOccluderDesc;

// Stands in for something that you draw. It is not drawn, but it casts shadows and hides the portals behind it, so
// it must not be larger than the real thing.
typedef struct EmbOccluder {
    uint64_t id;
} EmbOccluder;

// A quaternion; or a plane, in front of which `x * X + y * Y + z * Z + w` is positive.
typedef struct EmbVec4 {
    float x;
    float y;
    float z;
    float w;
} EmbVec4;

// Translation * rotation * scale.
typedef struct EmbPose {
    // Where the local origin is.
    struct EmbVec3 position;
    // A quaternion (unturned).
    struct EmbVec4 rotation;
    // World units for each local unit (1). To grow from nothing, start just above zero.
    float scale;
} EmbPose;

// A point or a size. On the ground, `y` is the world's Z.
typedef struct EmbVec2 {
    float x;
    float y;
} EmbVec2;

// All of a portal but where it leads.
typedef struct EmbPortalDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // Where it stands. What passes between portals of different scales changes size by their ratio.
    struct EmbPose pose;
    // The space that it is in.
    uint32_t space;
    // Its shape.
    EmbOutline outline;
    // Width and height, about its origin.
    struct EmbVec2 size;
    // A polygon's corners, in either winding.
    const struct EmbVec2 *points;
    // How many there are.
    size_t point_count;
    // What it shows while it is closed, by its link or by a limit (the frame's background).
    const struct EmbColor *end_color;
    // Multiplies all that shows through it, as coloured glass does (white).
    const struct EmbColor *tint;
    // The width of a band around it (none).
    float rim_width;
    // That band's colour.
    struct EmbColor rim_color;
    // Whether its back is an opening too.
    bool two_sided;
} EmbPortalDesc;

// An opening in its own XY plane that faces +Z. What enters it comes out of the front of its exit.
typedef struct EmbPortal {
    uint64_t id;
} EmbPortal;

// A body that can pass through portals.
typedef struct EmbTraveller {
    // Its own `sizeof`.
    uint32_t struct_size;
    // Where it is, how it is turned, and how large it has become.
    struct EmbPose pose;
    // The space that it is in.
    uint32_t space;
    // Turned and scaled by each portal.
    struct EmbVec3 velocity;
    // Turned by each portal.
    struct EmbVec3 angular_velocity;
    // The point, in its own coordinates, that decides when it has gone through. For a walker, name its eye.
    struct EmbVec3 pivot;
} EmbTraveller;

// One portal passed during a step.
typedef struct EmbCrossing {
    // The portal entered.
    struct EmbPortal entry;
    // The portal left.
    struct EmbPortal exit;
    // How much of the step had gone by, from 0 to 1.
    float fraction;
    // Carries anything else, such as a camera that follows, from the entry's side to the exit's.
    struct EmbMat4 transform;
} EmbCrossing;

// One straight stretch of a ray.
typedef struct EmbSegment {
    // Where it starts.
    struct EmbVec3 origin;
    // Where it points, at unit length.
    struct EmbVec3 direction;
    // The space that it is in.
    uint32_t space;
    // How far it goes.
    float length;
    // How much the portals before it have enlarged things.
    float scale;
    // The portal or mirror that it ends on, or null.
    struct EmbPortal portal;
} EmbSegment;

// One of the two parts of a body that is in a portal.
typedef struct EmbPiece {
    // Where the whole body would be, on this side.
    struct EmbMat4 transform;
    // Only what is in front of this plane shows.
    struct EmbVec4 plane;
    // The space on this side.
    uint32_t space;
    // The portal that it sticks out of.
    struct EmbPortal portal;
} EmbPiece;

// Your own matrices: perspective or orthographic, finite or not, off-centre or jittered.
typedef struct EmbCamera {
    // Its own `sizeof`.
    uint32_t struct_size;
    // To a right-handed view space that looks along -Z.
    struct EmbMat4 view_from_world;
    // To Vulkan's clip space, with depth from 0 to 1.
    struct EmbMat4 projection;
    // The space that it is in.
    uint32_t space;
    // Whether near is 1 and far is 0.
    bool reversed_depth;
    // Whether the projection has Y up, and is meant for a viewport of negative height.
    bool flipped_viewport;
} EmbCamera;

// A list of things to paint under nested masks. It needs no GPU. Each push lasts until its `emb_pop`.
//
// A shape or a number that it refuses fails that call, each later one and any frame, until `emb_begin_canvas`.
typedef struct EmbCanvas {
    uint64_t id;
} EmbCanvas;

// What to draw: a world through a camera, a canvas, or both.
typedef struct EmbFrameDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // Needed with a world.
    const struct EmbCamera *camera;
    // What the camera sees (nothing).
    struct EmbWorld world;
    // What is drawn over it (nothing).
    struct EmbCanvas canvas;
    // The colour where nothing is drawn, inside portals too.
    struct EmbColor background;
    // The colour of the haze that your shaders lay over the world, so that rims get it too, and tints spare it.
    struct EmbColor haze_color;
    // It covers a surface by `1 - exp(-haze_density * d)`, where `d` is the whole way from the eye.
    float haze_density;
    // How many portals a ray may pass (8).
    uint8_t portal_depth;
    // Over how many of the last levels the picture fades into the end colour.
    uint8_t portal_fade;
    // How many of the highest stencil bits stay yours. Each halves how deep portals and masks can go.
    uint8_t reserved_stencil_bits;
    // Whether your shaders will use `emb_get_lamp_binding`.
    bool lamps;
    // How many views there may be (256), the camera's own included. The largest on screen open first.
    uint32_t max_views;
    // How many beams there may be (256).
    uint32_t max_beams;
    // The most texels in the shadow atlas (4096 * 4096), at four bytes each.
    uint32_t max_shadow_texels;
} EmbFrameDesc;

// The first level and layer of a single-sampled image of yours. It receives premultiplied alpha.
typedef struct EmbTargetDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // The image.
    VkImage image;
    // Any that the device can blend in.
    VkFormat format;
    // Its size.
    VkExtent2D extent;
    // What it was made with (colour attachment alone). `keep` can need `VK_IMAGE_USAGE_TRANSFER_SRC_BIT`.
    VkImageUsageFlags usage;
    // Its layout before.
    VkImageLayout entry_layout;
    // The layout to leave it in.
    VkImageLayout exit_layout;
    // Whether it may be viewed both as sRGB and as UNORM, which saves a copy.
    bool mutable_format;
    // Draws over what it holds, rather than over the frame's background.
    bool keep;
} EmbTargetDesc;

// A render pass of yours, or dynamic rendering. Embrasure writes the first colour attachment alone. It cannot
// be multiview, since each eye sees its own portals.
typedef struct EmbPassDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // The format of each colour attachment.
    const VkFormat *color_formats;
    // How many there are.
    size_t color_count;
    // The depth-stencil attachment's (none). A world needs depth, and an open portal a stencil.
    VkFormat depth_stencil_format;
    // The attachments' sample count (1).
    uint32_t samples;
    // The render pass (dynamic rendering).
    VkRenderPass render_pass;
    // Its subpass.
    uint32_t subpass;
    // The part of the attachments to draw in.
    VkRect2D area;
    // What it is for, in `emb_prepare_passes`.
    EmbPassRole role;
} EmbPassDesc;

// Fades, blurs and draws a grid of unexplored, explored and visible cells.
typedef struct EmbFog {
    uint64_t id;
} EmbFog;

// A fog, and the colours that it lays over the world by their alpha.
typedef struct EmbFogOverlay {
    // Its own `sizeof`.
    uint32_t struct_size;
    // The fog.
    struct EmbFog fog;
    // Over what was never seen, and all outside the grid (black).
    const struct EmbColor *unexplored;
    // Over what was seen before, but is not now (black, with an alpha of 0.63).
    const struct EmbColor *explored;
} EmbFogOverlay;

// The camera's own view, or the camera as it stands beyond some portals.
typedef struct EmbView {
    // Its own `sizeof`.
    uint32_t struct_size;
    // Its place among the views. The camera's own is the first, and a parent comes before its children.
    uint32_t index;
    // The index of the view that it is seen in. The camera's own has 0.
    uint32_t parent;
    // How many portals deep it is.
    uint32_t level;
    // What the stencil holds inside it: its level, or after `emb_prepare_passes` its place among the view records.
    uint32_t id;
    // The portal that it is seen through, or null.
    struct EmbPortal portal;
    // The space that it shows.
    uint32_t space;
    // The view matrix. It is scaled beyond portals of unequal scale, and mirrored beyond a mirror.
    struct EmbMat4 view_from_world;
    // The camera's own projection, unless views are clipped obliquely.
    struct EmbMat4 projection;
    // The two together, multiplied in double precision.
    struct EmbMat4 clip_from_world;
    // Only what is in front of this plane shows. Give it to `emb_clip_distance` of `embrasure/v1/portal.glsl`.
    struct EmbVec4 clip_plane;
    // And this with it.
    struct EmbVec2 clip_margins;
    // World planes of unit normal that face inwards, for culling. They last as long as the `EmbPrepared`.
    const struct EmbVec4 *frustum;
    // How many there are.
    size_t frustum_count;
    // The viewport.
    VkViewport viewport;
    // The pixels that it can touch.
    VkRect2D scissor;
    // How triangles that are counter-clockwise from the front wind in it.
    VkFrontFace front_face;
    // The stencil state, for both faces, that keeps a draw inside it.
    VkStencilOpState stencil;
    // The depth test that nearer fragments pass. In a later opaque pass, those at the same depth do too.
    VkCompareOp depth_compare;
} EmbView;

// Draws your scene in one view. Viewport and scissor are set; bind all else, and apply the view's stencil state. It
// stays in the subpass, and neither throws nor jumps out.
typedef void (*EmbDrawView)(void *user_data, VkCommandBuffer commands, const struct EmbView *view, EmbPhase phase);

// A rectangle on a canvas, from its top left corner.
typedef struct EmbRect {
    float x;
    float y;
    float width;
    float height;
} EmbRect;

// An outline to fill or stroke. Keep one that does not change, since it keeps its flattened curves.
typedef struct EmbPath {
    uint64_t id;
} EmbPath;

// A picture for the canvas. Hundreds of them, and all text, share a draw call.
typedef struct EmbImage {
    uint64_t id;
} EmbImage;

// A typeface. Characters that it lacks come from the system's fonts.
typedef struct EmbFont {
    uint64_t id;
} EmbFont;

// A paragraph. Its layout is cached, so describe it afresh each frame.
typedef struct EmbText {
    // Its own `sizeof`.
    uint32_t struct_size;
    // UTF-8, ended by a zero.
    const char *content;
    // Its typeface (Ubuntu Light).
    struct EmbFont font;
    // Its top left corner.
    struct EmbVec2 position;
    // Units to the em (16).
    float size;
    // The width at which lines break (they do not).
    float width;
    // Where they sit.
    EmbAlign align;
} EmbText;

// A region of the canvas, to paint or to mask with.
typedef struct EmbShape {
    // Its own `sizeof`.
    uint32_t struct_size;
    // What it is.
    EmbShapeKind kind;
    // The box of a rectangle, an ellipse or an image.
    struct EmbRect rect;
    // Of a rectangle's corners.
    float radius;
    // Makes it a line of this width along the rectangle, the ellipse or the path (it is filled).
    float stroke_width;
    // Whether that line's ends and corners are round, rather than flat and pointed.
    bool round_stroke;
    // Whether a path is filled by the even-odd rule, rather than the non-zero one.
    bool even_odd;
    // A path's outline.
    struct EmbPath path;
    // An image's picture.
    struct EmbImage image;
    // The part of it to show, in texels (all).
    struct EmbRect source;
    // Its left, top, right and bottom borders, which keep their size while the rest stretches.
    float nine_slice[4];
    // A text's paragraph.
    const struct EmbText *text;
} EmbShape;

// One colour of a gradient.
typedef struct EmbStop {
    // How far along it is, from 0 to 1.
    float offset;
    // Its colour.
    struct EmbColor color;
} EmbStop;

// How a shape is painted. It tints an image or a text. Wherever one is taken, null is plain white.
typedef struct EmbPaint {
    // Its own `sizeof`.
    uint32_t struct_size;
    // Its colour, unless it has stops. Transparent paint with an id makes an invisible target.
    struct EmbColor color;
    // A gradient's colours.
    const struct EmbStop *stops;
    // How many there are.
    size_t stop_count;
    // Where the gradient starts.
    struct EmbVec2 from;
    // Where it ends.
    struct EmbVec2 to;
    // Whether it runs in circles about its start, rather than along a line.
    bool radial;
    // Whether it adds light to what is under it, rather than covering that.
    bool additive;
    // Names the draw for `emb_hit_test` (points pass through it).
    uint64_t id;
} EmbPaint;

// A mask.
typedef struct EmbMaskDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // How it lets its content through.
    EmbMaskMode mode;
    // Its shape, which is not painted.
    const struct EmbShape *shape;
    // The paint whose alpha or luminance counts.
    const struct EmbPaint *paint;
    // Fades the edge of a rectangle or an ellipse over this distance, in `EMB_MASK_MODE_SHAPE`.
    float feather;
    // Shows what it would hide, and hides what it would show.
    bool inverted;
} EmbMaskDesc;

// What is done to several draws as one picture.
typedef struct EmbGroupDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // Fades it, from 0 up to 1: one minus its opacity.
    float transparency;
    // Blurs it by this sigma.
    float blur;
    // The colour of its shadow (it has none).
    struct EmbColor shadow_color;
    // How far that is moved.
    struct EmbVec2 shadow_offset;
    // The sigma by which that is blurred.
    float shadow_blur;
} EmbGroupDesc;

// Cells on the world's XZ plane. Wherever they are listed, they go row by row.
typedef struct EmbGrid {
    // How many there are along X.
    uint32_t columns;
    // How many there are along Z.
    uint32_t rows;
    // The corner of least X and Z.
    struct EmbVec2 origin;
    // A cell's size (1 by 1).
    struct EmbVec2 cell_size;
} EmbGrid;

// How to make a fog.
typedef struct EmbFogDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // Its cells.
    struct EmbGrid grid;
    // The blur's sigma in cells (none). From about 1, edges show no staircase.
    float blur;
    // The seconds in which a cell goes from one state to another.
    float fade_seconds;
    // Whether the blur is kept from lightening a cell, so that nothing shows through a wall.
    bool contain;
} EmbFogDesc;

// What `embrasure/v1/fog.glsl` needs to fog a surface, which is right through portals too.
typedef struct EmbFogBinding {
    // Its own `sizeof`.
    uint32_t struct_size;
    // The blurred fog. It lasts as long as the fog, and is in `VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL` once
    // anything has been prepared in the frame.
    VkImageView view;
    // Its sampler.
    VkSampler sampler;
    // The bytes of GLSL's `EmbFog`, in std140 and std430 alike.
    float parameters[16];
} EmbFogBinding;

// What is in a cell. All zeroes is open ground.
typedef struct EmbTerrain {
    // A wall is seen, and hides what is behind it.
    bool wall;
    // Brush is seen only from the same patch of it.
    bool brush;
    // Up to 15. Ground above a viewer's level is hidden, and hides what is behind it.
    uint8_t level;
} EmbTerrain;

// One layer: a floor or a space.
typedef struct EmbMapDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // Its cells.
    struct EmbGrid grid;
    // What is in each of them (open ground).
    const struct EmbTerrain *terrain;
    // Whether two walls that touch only at a corner stop sight between them.
    bool seal_diagonals;
} EmbMapDesc;

// Maps, the viewers on them, and what each team sees. It needs no GPU. Changes take effect in `emb_update_sight`.
typedef struct EmbSight {
    uint64_t id;
} EmbSight;

// Something that sees, from the centre of the cell in which it stands.
typedef struct EmbViewerDesc {
    // Its own `sizeof`.
    uint32_t struct_size;
    // Where it stands.
    struct EmbVec2 position;
    // How far it sees, in world units.
    float radius;
    // The middle of its cone (it sees all round).
    struct EmbVec2 facing;
    // That cone's radians, from edge to edge.
    float angle;
    // Who is given its sight.
    uint8_t team;
    // The layer on which it stands.
    uint8_t layer;
    // How many levels its eyes are above the ground.
    uint8_t elevation;
    // Whether walls cast no shadow for it.
    bool over_walls;
} EmbViewerDesc;

// All the scopes of a frame that have one name under one parent. Its times include those of the passes inside it.
typedef struct EmbPassTiming {
    // Such as "shadows" or "portal level 2".
    const char *name;
    // How many passes it is inside.
    uint32_t depth;
    // The time spent planning or recording it.
    double cpu_ms;
    // The time spent running it, or negative where that cannot be measured.
    double gpu_ms;
} EmbPassTiming;

// What one frame cost.
typedef struct EmbTimings {
    // Its own `sizeof`.
    uint32_t struct_size;
    // The frame's number.
    uint64_t frame;
    // The time spent planning and recording.
    double cpu_ms;
    // The time from its first timestamp to its last, or negative if it has none.
    double gpu_ms;
    // Each is followed by those inside it. They last until the renderer's next `emb_take_timings`.
    const struct EmbPassTiming *passes;
    // How many there are.
    size_t pass_count;
    // The views drawn, the camera's own included.
    uint32_t views;
    // The portals that faced a view, but were hidden.
    uint32_t hidden_portals;
    // The lamps that reached something in view.
    uint32_t lamps;
    // The beams that did.
    uint32_t beams;
    // The lights that were dark for want of a place in the budgets.
    uint32_t lights_dropped;
    // Embrasure's own draw calls.
    uint32_t draw_calls;
    // The device memory that the renderer held.
    uint64_t gpu_bytes;
} EmbTimings;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed, in UTF-8. It is never null, and lasts until the thread's next failure.
const char *emb_last_error(void);

// Switches on each feature that Embrasure can use and the device has, in the structures that you will create the
// device with. It leaves the rest of them alone.
EmbResult emb_enable_features(PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                              VkInstance instance,
                              VkPhysicalDevice physical_device,
                              VkPhysicalDeviceFeatures *features,
                              VkPhysicalDeviceVulkan13Features *features_13);

// Adopts your device.
EmbResult emb_create_renderer(const struct EmbRendererDesc *desc, struct EmbRenderer *renderer);

// Destroys it with its meshes, its fogs and all that it has prepared. Let the device finish its frames first.
EmbResult emb_destroy_renderer(struct EmbRenderer renderer);

// Starts frame `number`. Every submitted frame whose number is below `finished_below` has finished on the device, so
// what only those were using is freed. Frames go to one queue, in the order in which they were recorded.
//
// A frame that never reached `emb_frame_submitted` is abandoned: do not submit it. Its uploads are recorded again.
EmbResult emb_begin_frame(struct EmbRenderer renderer, uint64_t number, uint64_t finished_below);

// Says that all that was recorded since `emb_begin_frame` has been submitted, that of failed calls too.
EmbResult emb_frame_submitted(struct EmbRenderer renderer);

// Call this when you destroy a render pass that Embrasure drew in, so that one with the same handle cannot inherit
// its pipelines.
EmbResult emb_forget_render_pass(struct EmbRenderer renderer, VkRenderPass render_pass);

// Gives the driver's compiled pipelines, for a later run. With null `bytes` it gives only their `size`.
EmbResult emb_save_pipeline_cache(struct EmbRenderer renderer, void *bytes, size_t capacity, size_t *size);

// Makes an empty world.
EmbResult emb_create_world(struct EmbWorld *world);

// Destroys it with all that is in it.
EmbResult emb_destroy_world(struct EmbWorld world);

// Adds a lamp.
EmbResult emb_add_lamp(struct EmbWorld world, const struct EmbLampDesc *desc, struct EmbLamp *lamp);

// Moves or changes a lamp. This is cheap enough for every frame.
EmbResult emb_update_lamp(struct EmbLamp lamp, const struct EmbLampDesc *desc);

// Takes a lamp out.
EmbResult emb_remove_lamp(struct EmbLamp lamp);

// Sets a space's sun, or with null takes it away.
EmbResult emb_set_sun(struct EmbWorld world, uint32_t space, const struct EmbSunDesc *desc);

// Gives the lamps and beams of a space that is in view, in a frame that was prepared with `lamps`.
EmbResult emb_get_lamp_binding(struct EmbPrepared prepared, uint32_t space, struct EmbLampBinding *binding);

// Makes a mesh.
EmbResult emb_create_mesh(struct EmbRenderer renderer, const struct EmbMeshDesc *desc, struct EmbMesh *mesh);

// Frees a mesh once the frames that use it have finished. A world whose occluders still use it cannot be drawn.
EmbResult emb_destroy_mesh(struct EmbMesh mesh);

// Adds an occluder. Its numbers are checked when the world is drawn.
EmbResult emb_add_occluder(struct EmbWorld world, const struct EmbOccluderDesc *desc, struct EmbOccluder *occluder);

// Moves or changes an occluder. This is cheap enough for every frame.
EmbResult emb_update_occluder(struct EmbOccluder occluder, const struct EmbOccluderDesc *desc);

// Takes an occluder out.
EmbResult emb_remove_occluder(struct EmbOccluder occluder);

// Adds a closed portal.
EmbResult emb_add_portal(struct EmbWorld world, const struct EmbPortalDesc *desc, struct EmbPortal *portal);

// Moves or reshapes a portal, which keeps its link. This is cheap enough for every frame.
EmbResult emb_update_portal(struct EmbPortal portal, const struct EmbPortalDesc *desc);

// Sets where one portal leads. `exit` is read only for `EMB_LINK_TO`. The way back is the exit's own link.
EmbResult emb_link_portal(struct EmbPortal portal, EmbLink link, struct EmbPortal exit);

// Takes a portal out, and closes those that led to it.
EmbResult emb_remove_portal(struct EmbPortal portal);

// Moves `traveller` by `step`, through every linked portal on the way, and says how many those were. They are listed
// in `crossings`, unless that is null. Collision is yours. On a failure the traveller stays as it was.
EmbResult emb_travel(struct EmbWorld world,
                     struct EmbTraveller *traveller,
                     struct EmbVec3 step,
                     struct EmbCrossing *crossings,
                     size_t capacity,
                     size_t *count);

// Follows a ray for `reach`, which may be infinite, through at most `depth` portals and mirrors. That gives up to
// `depth + 1` segments, to test against your own objects.
EmbResult emb_trace(struct EmbWorld world,
                    uint32_t space,
                    struct EmbVec3 origin,
                    struct EmbVec3 direction,
                    float reach,
                    uint8_t depth,
                    struct EmbSegment *segments,
                    size_t capacity,
                    size_t *count);

// Says whether the box from `least` to `most`, placed by `transform`, is part way through a portal. If so `count` is
// 2, and you draw both `pieces`: first the side where its origin is, then what has gone through. If not it is 0.
EmbResult emb_split(struct EmbWorld world,
                    uint32_t space,
                    struct EmbVec3 least,
                    struct EmbVec3 most,
                    const struct EmbMat4 *transform,
                    struct EmbPiece *pieces,
                    size_t capacity,
                    size_t *count);

// Records a whole frame in render passes of Embrasure's own, with its own depth, stencil and MSAA images: the way to
// lay a canvas over a finished picture. `commands` is recording, outside any pass. It waits for all earlier work on
// the target, and leaves it visible to all later work.
EmbResult emb_render(struct EmbRenderer renderer,
                     VkCommandBuffer commands,
                     const struct EmbFrameDesc *frame,
                     const struct EmbTargetDesc *target);

// Plans a frame for `pass`, and records its uploads, compute work and shadows. `commands` is recording, outside any
// pass, and runs before that one.
EmbResult emb_prepare(struct EmbRenderer renderer,
                      VkCommandBuffer commands,
                      const struct EmbFrameDesc *frame,
                      const struct EmbPassDesc *pass,
                      struct EmbPrepared *prepared);

// As `emb_prepare`, for an engine that goes through the same views in several passes, such as a deferred one. They
// share one area and one depth-stencil attachment, and each is recorded with `emb_draw_pass`.
//
// The first opens the portals, and they stay open until a blended one. Meanwhile the depth goes on through them, and
// the stencil holds the `id` of the view that owns each sample, so there are at most 256 views. The frame's canvas is
// prepared for the last pass.
EmbResult emb_prepare_passes(struct EmbRenderer renderer,
                             VkCommandBuffer commands,
                             const struct EmbFrameDesc *frame,
                             const struct EmbPassDesc *passes,
                             size_t pass_count,
                             struct EmbPrepared *prepared);

// As `emb_prepare`, for fog over whatever you drew through `camera`, with no change to your shaders. It is drawn in a
// later pass, which does not write that depth. `depth` is a view of the depth aspect alone, with as many samples as
// the pass, and is then in `depth_layout`. A portal is fogged as the surface that it is.
EmbResult emb_prepare_fog(struct EmbRenderer renderer,
                          VkCommandBuffer commands,
                          const struct EmbFogOverlay *fog,
                          const struct EmbCamera *camera,
                          VkImageView depth,
                          VkImageLayout depth_layout,
                          const struct EmbPassDesc *pass,
                          struct EmbPrepared *prepared);

// Says how many views there are, so that you can cull for each before anything is drawn.
EmbResult emb_count_views(struct EmbPrepared prepared, uint32_t *count);

// Gives one of them.
EmbResult emb_get_view(struct EmbPrepared prepared, uint32_t index, struct EmbView *view);

// Gives the storage buffer with which `embrasure/v1/views.glsl` rebuilds what a pixel shows while the portals are
// open. Only a world from `emb_prepare_passes` has one.
EmbResult emb_get_view_records(struct EmbPrepared prepared, VkDescriptorBufferInfo *records);

// Draws the portals, and calls `draw_view` for each view and phase, so that your scene shows through them. `commands`
// is recording inside the pass that this was prepared for.
EmbResult emb_draw_world(struct EmbPrepared prepared, VkCommandBuffer commands, EmbDrawView draw_view, void *user_data);

// As `emb_draw_world`, inside the `pass` at this place among those given to `emb_prepare_passes`.
EmbResult emb_draw_pass(struct EmbPrepared prepared,
                        VkCommandBuffer commands,
                        size_t pass,
                        EmbDrawView draw_view,
                        void *user_data);

// Draws the frame's canvas, inside the pass that this was prepared for.
EmbResult emb_draw_canvas(struct EmbPrepared prepared, VkCommandBuffer commands);

// Draws what `emb_prepare_fog` made, inside the pass that it was prepared for.
EmbResult emb_draw_fog(struct EmbPrepared prepared, VkCommandBuffer commands);

// Makes an empty canvas, whose units are pixels from the top left.
EmbResult emb_create_canvas(struct EmbCanvas *canvas);

// Destroys it.
EmbResult emb_destroy_canvas(struct EmbCanvas canvas);

// Empties it for a frame of `extent` pixels, with `scale` pixels to a unit (1).
EmbResult emb_begin_canvas(struct EmbCanvas canvas, VkExtent2D extent, float scale);

// Paints a shape.
EmbResult emb_fill(struct EmbCanvas canvas, const struct EmbShape *shape, const struct EmbPaint *paint);

// Shows what follows only where this mask and all outer ones allow.
EmbResult emb_push_mask(struct EmbCanvas canvas, const struct EmbMaskDesc *mask);

// Shows what follows only inside a rectangle, fading out over `softness` inside its edges.
EmbResult emb_push_clip(struct EmbCanvas canvas, struct EmbRect rect, struct EmbVec2 softness);

// Transforms what follows, before the outer transforms, by the six numbers of SVG's `matrix(a, b, c, d, e, f)`.
EmbResult emb_push_transform(struct EmbCanvas canvas, const float *matrix);

// Joins what follows into one picture.
EmbResult emb_push_group(struct EmbCanvas canvas, const struct EmbGroupDesc *group);

// Undoes the latest push of any kind.
EmbResult emb_pop(struct EmbCanvas canvas);

// Gives the id of the topmost draw that has one at `pixel`, or 0. It follows the true shape of draws and masks.
EmbResult emb_hit_test(struct EmbCanvas canvas, struct EmbVec2 pixel, uint64_t *id);

// Makes an image from `size` bytes: rows of sRGB RGBA with straight alpha. It needs no GPU.
EmbResult emb_create_image(VkExtent2D extent, const uint8_t *rgba, size_t size, struct EmbImage *image);

// Shows a single-sampled 2D view of yours, with straight alpha. It outlives the frames that use it, and is in `layout`
// and visible to their vertex and fragment shaders. Embrasure never writes or transitions it.
EmbResult emb_import_image(struct EmbRenderer renderer,
                           VkImageView view,
                           VkFormat format,
                           VkExtent2D extent,
                           VkImageLayout layout,
                           struct EmbImage *image);

// Shows a fog, to lay over a minimap: black where unexplored, half so where explored, and clear where visible. It
// follows the fog, and cannot be drawn once that is destroyed.
EmbResult emb_create_fog_image(struct EmbFog fog, struct EmbImage *image);

// Destroys an image. Those that show a view or a fog also go with their renderer.
EmbResult emb_destroy_image(struct EmbImage image);

// Makes a path from SVG's `verbs`, such as "MLLZ", which take the `points` in turn: one each for M and L, two for Q,
// three for C, and none for Z.
EmbResult emb_create_path(const char *verbs, const struct EmbVec2 *points, size_t point_count, struct EmbPath *path);

// Destroys a path. A canvas keeps what it has recorded.
EmbResult emb_destroy_path(struct EmbPath path);

// Reads a TrueType or OpenType file.
EmbResult emb_create_font(const void *bytes, size_t size, struct EmbFont *font);

// Destroys a font. A canvas keeps what it has recorded.
EmbResult emb_destroy_font(struct EmbFont font);

// Gives the width of the longest line and the height of all lines.
EmbResult emb_measure_text(const struct EmbText *text, struct EmbVec2 *size);

// Makes a fog in which every cell is unexplored.
EmbResult emb_create_fog(struct EmbRenderer renderer, const struct EmbFogDesc *desc, struct EmbFog *fog);

// Sets every cell to an `EmbCellState`, a byte each. Only what differs from before is uploaded and blurred again.
EmbResult emb_update_fog(struct EmbFog fog, const uint8_t *cells, size_t count);

// Lets `seconds` of its fade pass. Call it each frame, or with `INFINITY` to end the fade at once.
EmbResult emb_advance_fog(struct EmbFog fog, float seconds);

// Gives what your own shaders need to apply a fog.
EmbResult emb_get_fog_binding(const struct EmbFogOverlay *fog, struct EmbFogBinding *binding);

// Frees a fog once the frames that use it have finished.
EmbResult emb_destroy_fog(struct EmbFog fog);

// Makes a sight whose layer 0 is this map, unexplored for every team.
EmbResult emb_create_sight(const struct EmbMapDesc *map, struct EmbSight *sight);

// Destroys it.
EmbResult emb_destroy_sight(struct EmbSight sight);

// Adds a map as the next layer. Only portals join it to the others.
EmbResult emb_add_sight_layer(struct EmbSight sight, const struct EmbMapDesc *map, uint8_t *layer);

// Changes one cell, as when a door opens.
EmbResult emb_set_terrain(struct EmbSight sight,
                          uint8_t layer,
                          uint32_t column,
                          uint32_t row,
                          struct EmbTerrain terrain);

// Adds a viewer under an id of your own, or replaces it. One that stays in its cell is not cast again, so it is fine
// to set every viewer on every tick.
EmbResult emb_set_viewer(struct EmbSight sight, uint64_t id, const struct EmbViewerDesc *desc);

// Removes a viewer. What it explored stays explored.
EmbResult emb_remove_viewer(struct EmbSight sight, uint64_t id);

// Starts or stops showing team `to` what the viewers of team `from` see. It applies at once, and goes one way.
EmbResult emb_share_sight(struct EmbSight sight, uint8_t from, uint8_t to, bool shared);

// Casts again the viewers that moved or whose surroundings changed, on all cores.
//
// Given a `world`, sight goes through up to four of its upright portals and mirrors from now on. Each space is the
// layer of the same number, and a portal whose space has none is left out. With null they stay as they were.
EmbResult emb_update_sight(struct EmbSight sight, struct EmbWorld world);

// Gives a team's `EmbCellState` for every cell of a layer, as `emb_update_fog` takes them. With null `cells` it gives
// only their `count`.
EmbResult emb_read_sight(struct EmbSight sight,
                         uint8_t team,
                         uint8_t layer,
                         uint8_t *cells,
                         size_t capacity,
                         size_t *count);

// Gives what a team knows of one place. Off the map all is unexplored.
EmbResult emb_get_sight_at(struct EmbSight sight,
                           uint8_t team,
                           uint8_t layer,
                           struct EmbVec2 position,
                           EmbCellState *state);

// Gives all of it as bytes that every later release can load. With null `bytes` it gives only their `size`.
EmbResult emb_save_sight(struct EmbSight sight, void *bytes, size_t capacity, size_t *size);

// Makes a sight from what `emb_save_sight` gave. A damaged save is refused.
EmbResult emb_load_sight(const void *bytes, size_t size, struct EmbSight *sight);

// Sets how finely frames are timed, from the next frame.
EmbResult emb_set_profiling(struct EmbRenderer renderer, EmbProfiling profiling);

// Gives the oldest frame that `emb_begin_frame` has heard is finished and that was not taken yet, and says whether
// one was `found`. It never waits.
EmbResult emb_take_timings(struct EmbRenderer renderer, struct EmbTimings *timings, bool *found);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* EMBRASURE_H */
