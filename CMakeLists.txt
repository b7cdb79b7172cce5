cmake_minimum_required(VERSION 3.22)
project(Hayago VERSION 0.18.0 LANGUAGES CXX DESCRIPTION "A Go engine built on GPU playouts")

option(HAYAGO_CUDA "Build the CUDA backend if nvcc is found" ON)
option(HAYAGO_TESTS "Build the tests" ON)
option(HAYAGO_WERROR "Treat compiler warnings as errors" OFF)
option(HAYAGO_SHARED_FMT "Link {fmt} as a library: a faster build, but the executable then needs it" OFF)
option(HAYAGO_PRECOMPILE "Precompile the common headers: a faster build, which overlooks a missing include" OFF)
option(HAYAGO_HOT_CODE_ONLY "Optimise only what a search runs in: a faster build, with slower tools" OFF)
option(HAYAGO_PORTABLE "Build for other machines: every GPU generation, and the C++ runtime linked in" OFF)
option(HAYAGO_FUZZ "Link the fuzz targets with libFuzzer, which needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Under CMAKE_UNITY_BUILD each library is one file, so that a clash of names shows at once or never.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(kernels/cuda/toolkit.cmake)
if(HAYAGO_PORTABLE)
  include(tools/package/portable.cmake)
endif()
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)

# What every target is compiled with. By default {fmt} is header-only, so that the executable can be copied.
add_library(hayago_common INTERFACE)
target_include_directories(hayago_common INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(hayago_common INTERFACE Threads::Threads
  $<IF:$<BOOL:${HAYAGO_SHARED_FMT}>,fmt::fmt,fmt::fmt-header-only>)
target_compile_options(hayago_common INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${HAYAGO_WERROR}>>:-Werror>")
# Clang reports what libstdc++ 12's own stable_sort calls.
target_compile_options(hayago_common INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-deprecated-declarations>)

# Cold code mostly waits for the engine, so optimising it further would only slow the build. The speed of warm
# code matters to users, but not to the tests.
if(HAYAGO_HOT_CODE_ONLY)
  set(HAYAGO_COLD_CODE -O0)
  set(HAYAGO_WARM_CODE -O0)
else()
  set(HAYAGO_COLD_CODE $<$<CONFIG:Release>:-O1>)
  set(HAYAGO_WARM_CODE "")
endif()

add_subdirectory(kernels)
add_subdirectory(engine)
add_subdirectory(gtp)
add_subdirectory(tools)
if(HAYAGO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  include(tools/sanitize.cmake)
endif()
if(HAYAGO_PRECOMPILE)
  include(tools/precompile.cmake)
endif()
include(tools/package/package.cmake)
