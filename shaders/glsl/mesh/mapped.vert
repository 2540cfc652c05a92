#version 450
#define EMB_MAPPED
#include "vertex.glsl"
