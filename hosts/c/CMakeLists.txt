# Builds the C library through Cargo. Install it for find_package and pkg-config, or add_subdirectory this folder.
# Either way the targets are Embrasure::static and Embrasure::shared.
cmake_minimum_required(VERSION 3.21)
project(Embrasure VERSION 0.1.1 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(EMBRASURE_PREBUILT "" CACHE PATH "A folder in which Cargo has already built the libraries, as for another system")

include(cmake/EmbrasureTargets.cmake)
set(EMBRASURE_GLSL_DIR "${PROJECT_SOURCE_DIR}/../../shaders/glsl/include" CACHE INTERNAL "")
set(built "${EMBRASURE_PREBUILT}")
if(NOT EMBRASURE_PREBUILT)
    set(built "${PROJECT_BINARY_DIR}/cargo/release")
endif()
embrasure_import("${built}" "${built}" "${PROJECT_SOURCE_DIR}/include" GLOBAL)
get_target_property(static Embrasure::static IMPORTED_LOCATION)
get_target_property(shared Embrasure::shared IMPORTED_LOCATION)
set(for_linker "${static}")
if(WIN32)
    get_target_property(import_library Embrasure::shared IMPORTED_IMPLIB)
    list(APPEND for_linker "${import_library}")
endif()

if(NOT EMBRASURE_PREBUILT)
    find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
    add_custom_target(embrasure_cargo ALL
        COMMAND "${CARGO}" build --release --locked --package embrasure-c --target-dir "${PROJECT_BINARY_DIR}/cargo"
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
        BYPRODUCTS ${for_linker} "${shared}"
        USES_TERMINAL VERBATIM)
    add_dependencies(Embrasure::static embrasure_cargo)
    add_dependencies(Embrasure::shared embrasure_cargo)
endif()

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Embrasure")
configure_package_config_file(cmake/EmbrasureConfig.cmake.in EmbrasureConfig.cmake
    INSTALL_DESTINATION "${package_dir}"
    PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_DATADIR)
# Every later release serves a program that was written for an earlier one.
write_basic_package_version_file(EmbrasureConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

# Paths from the file's own folder, so that the installed tree can be moved.
foreach(part INCLUDEDIR DATADIR)
    file(RELATIVE_PATH TO_${part} "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_${part}}")
endforeach()
list(JOIN EMBRASURE_SYSTEM_LIBRARIES " -l" SYSTEM_FLAGS)
configure_file(cmake/embrasure.pc.in embrasure.pc @ONLY)

install(FILES include/embrasure.h TYPE INCLUDE)
install(FILES ${for_linker} TYPE LIB)
if(WIN32)
    install(PROGRAMS "${shared}" TYPE BIN)
else()
    install(PROGRAMS "${shared}" TYPE LIB)
endif()
install(DIRECTORY "${EMBRASURE_GLSL_DIR}/" DESTINATION "${CMAKE_INSTALL_DATADIR}/embrasure/glsl")
install(FILES "${PROJECT_BINARY_DIR}/embrasure.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES cmake/EmbrasureTargets.cmake "${PROJECT_BINARY_DIR}/EmbrasureConfig.cmake"
    "${PROJECT_BINARY_DIR}/EmbrasureConfigVersion.cmake" DESTINATION "${package_dir}")
