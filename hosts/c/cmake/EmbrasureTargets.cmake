# Describes Cargo's two libraries to CMake, for the source tree and for an installed one.

# What Rust's standard library needs, as `rustc --print native-static-libs` lists it.
if(WIN32)
    set(EMBRASURE_SYSTEM_LIBRARIES kernel32 ntdll userenv ws2_32 dbghelp)
elseif(APPLE)
    set(EMBRASURE_SYSTEM_LIBRARIES m)
else()
    set(EMBRASURE_SYSTEM_LIBRARIES util rt pthread m dl)
endif()

# Further arguments go to add_library.
function(embrasure_import lib_dir bin_dir include_dir)
    add_library(Embrasure::static STATIC IMPORTED ${ARGN})
    add_library(Embrasure::shared SHARED IMPORTED ${ARGN})
    set_target_properties(Embrasure::static Embrasure::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${include_dir}")
    set_target_properties(Embrasure::static PROPERTIES
        IMPORTED_LOCATION "${lib_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}embrasure_c${CMAKE_STATIC_LIBRARY_SUFFIX}"
        INTERFACE_LINK_LIBRARIES "${EMBRASURE_SYSTEM_LIBRARIES}")
    if(WIN32)
        set_target_properties(Embrasure::shared PROPERTIES
            IMPORTED_LOCATION "${bin_dir}/embrasure_c.dll"
            IMPORTED_IMPLIB "${lib_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}embrasure_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
    else()
        set_target_properties(Embrasure::shared PROPERTIES
            IMPORTED_LOCATION "${lib_dir}/libembrasure_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
    endif()
endfunction()
