// Programs that are already compiled rely on each structure's size and on the place of its last field, as released for
// 64-bit systems. Never edit a line; a release that lengthens a structure adds one. A new field must start at the old
// size or beyond, since an older program's padding may hold anything.

#include <embrasure.h>

#define RELEASED(Type, size, last, offset) \
    static_assert(sizeof(void *) != 8 || (sizeof(Type) >= size && offsetof(Type, last) == offset), #Type " has changed")

// 0.1.1
RELEASED(EmbCamera, 140, flipped_viewport, 137);
RELEASED(EmbFogBinding, 88, parameters, 24);
RELEASED(EmbFogDesc, 40, contain, 36);
RELEASED(EmbFogOverlay, 32, explored, 24);
RELEASED(EmbFrameDesc, 88, max_shadow_texels, 80);
RELEASED(EmbGroupDesc, 40, shadow_blur, 36);
RELEASED(EmbLampBinding, 104, grid, 40);
RELEASED(EmbLampDesc, 68, through_portals, 65);
RELEASED(EmbMapDesc, 48, seal_diagonals, 40);
RELEASED(EmbMaskDesc, 32, inverted, 28);
RELEASED(EmbMeshDesc, 48, index_count, 40);
RELEASED(EmbOccluderDesc, 88, space, 80);
RELEASED(EmbPaint, 72, id, 64);
RELEASED(EmbPassDesc, 64, role, 60);
RELEASED(EmbPortalDesc, 112, two_sided, 108);
RELEASED(EmbRendererDesc, 88, pipeline_cache_size, 80);
RELEASED(EmbShape, 96, text, 88);
RELEASED(EmbSunDesc, 40, through_portals, 37);
RELEASED(EmbTargetDesc, 48, keep, 41);
RELEASED(EmbText, 48, align, 40);
RELEASED(EmbTimings, 80, gpu_bytes, 72);
RELEASED(EmbTraveller, 76, pivot, 64);
RELEASED(EmbView, 352, depth_compare, 344);
RELEASED(EmbViewerDesc, 32, over_walls, 31);
