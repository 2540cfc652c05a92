// The game: a yard with a mirror and a door to another space, a lamp, a scout and a HUD. hosts/scene is its twin.
#ifndef SCENE_H
#define SCENE_H

#include <embrasure.h>

enum { SPACE_COUNT = 2, BOX_COUNT = 6 };

// The engine's own geometry. Embrasure knows it only as occluders.
typedef struct Box {
    uint32_t space;
    EmbVec3 center, size, linear_color;
} Box;

extern const Box BOXES[BOX_COUNT];

typedef struct Scene {
    EmbWorld world;
    EmbFog fog;
    EmbCanvas hud;
    EmbCamera camera;
} Scene;

Scene scene_create(EmbRenderer renderer, VkExtent2D size);
void scene_destroy(const Scene *scene);

#endif
