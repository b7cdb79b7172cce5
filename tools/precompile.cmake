# Precompiles the common headers, since parsing them takes longer than compiling most of the sources.
set(common_headers <fmt/format.h> <algorithm> <array> <chrono> <cmath> <filesystem> <fstream> <functional>
  <future> <memory> <optional> <span> <string> <vector>)
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(hayago_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(hayago_precompiled PRIVATE hayago_common)
target_precompile_headers(hayago_precompiled PRIVATE ${common_headers})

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

# Sharing needs equal flags. Those of kernels/ vary from file to file, and sanitize.cmake optimises the engine.
target_precompile_headers(hayago_engine PRIVATE ${common_headers})
get_directory_property(folders SUBDIRECTORIES)
list(REMOVE_ITEM folders ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_SOURCE_DIR}/engine)
foreach(folder IN LISTS folders)
  hayago_reuse_precompiled(${folder})
endforeach()
