# An engine's own build, which finds an installed Embrasure.
cmake_minimum_required(VERSION 3.21)
project(EmbrasureExample LANGUAGES C)
set(CMAKE_C_STANDARD 99)

find_package(Embrasure 0.1 REQUIRED)
find_package(Vulkan REQUIRED)
find_package(PNG REQUIRED)
find_program(GLSLANG glslangValidator HINTS "$ENV{VULKAN_SDK}/bin" REQUIRED)

foreach(stage vert frag)
    add_custom_command(OUTPUT box_${stage}.h
        COMMAND "${GLSLANG}" --quiet -V "-I${EMBRASURE_GLSL_DIR}" --vn BOX_${stage} -o box_${stage}.h
            "${PROJECT_SOURCE_DIR}/box.${stage}"
        DEPENDS box.${stage} VERBATIM)
endforeach()

add_executable(example main.c boxes.c gpu.c scene.c box_vert.h box_frag.h)
target_include_directories(example PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(example PRIVATE Embrasure::static Vulkan::Vulkan PNG::PNG)
