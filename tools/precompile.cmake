# One precompiled header for all targets. Parsing these takes longer than compiling most of the sources.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(hayago_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(hayago_precompiled PRIVATE hayago_common)
target_precompile_headers(hayago_precompiled PRIVATE
  <fmt/format.h> <algorithm> <array> <chrono> <cmath> <filesystem> <fstream> <functional> <future> <memory>
  <optional> <span> <string> <vector>)

function(hayago_reuse_precompiled folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "STATIC_LIBRARY|EXECUTABLE")
      target_precompile_headers(${target} REUSE_FROM hayago_precompiled)
    endif()
  endforeach()
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    hayago_reuse_precompiled(${subfolder})
  endforeach()
endfunction()

# kernels/ is left out: it has flags of its own, for AVX2 and CUDA.
get_directory_property(folders SUBDIRECTORIES)
list(REMOVE_ITEM folders ${PROJECT_SOURCE_DIR}/kernels)
foreach(folder IN LISTS folders)
  hayago_reuse_precompiled(${folder})
endforeach()
