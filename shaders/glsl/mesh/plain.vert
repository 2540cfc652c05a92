#version 450
#define EMB_PLAIN
#include "vertex.glsl"
