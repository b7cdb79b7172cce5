find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Eigen3 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED)

add_library(hayago_kernels STATIC
  cpu/backend.cpp
  cpu/filter.cpp
  cpu/network_batch.cpp
  cpu/outside_batch.cpp
  cpu/routines.cpp
  cuda/queues.cpp
  playout/weights/embedded.cpp
  network/input.cpp
  network/network.cpp
  outside/layers.cpp
  outside/reader.cpp
  playout/heavy/pattern_classes.cpp
  playout/heavy/tables.cpp
  playout/weights/weights.cpp
  speed.cpp)
target_link_libraries(hayago_kernels PUBLIC hayago_common Boost::headers PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json)

set(weights ${CMAKE_CURRENT_SOURCE_DIR}/playout/weights/patterns.weights)
set(network ${CMAKE_CURRENT_SOURCE_DIR}/network/default.network)
set_source_files_properties(playout/weights/embedded.cpp PROPERTIES
  COMPILE_DEFINITIONS "HAYAGO_WEIGHTS_PATH=\"${weights}\";HAYAGO_NETWORK_PATH=\"${network}\""
  OBJECT_DEPENDS "${weights};${network}"
  SKIP_PRECOMPILE_HEADERS ON)

# Slow to compile, and so left to run beside the rest.
set_source_files_properties(cpu/routines.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# add_vector_code(<instruction set> <flag>...) compiles the networks' inner loops into cpu::<instruction set>.
function(add_vector_code set)
  add_library(hayago_vectors_${set} OBJECT cpu/attention.cpp cpu/convolution.cpp)
  target_compile_definitions(hayago_vectors_${set} PRIVATE HAYAGO_INSTRUCTIONS=${set})
  target_compile_options(hayago_vectors_${set} PRIVATE ${ARGN})
  target_link_libraries(hayago_vectors_${set} PRIVATE hayago_common)
  set_target_properties(hayago_vectors_${set} PROPERTIES UNITY_BUILD OFF)
  target_sources(hayago_kernels PRIVATE $<TARGET_OBJECTS:hayago_vectors_${set}>)
endfunction()
add_vector_code(portable)
# These then round alike with every processor and compiler, on which the search's signature relies.
foreach(library hayago_kernels hayago_vectors_portable)
  target_compile_options(${library} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
endforeach()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_vector_code(avx2 -mavx2 -mfma)
  add_vector_code(avx512 -mavx512f -mavx512vnni -mfma)
  target_sources(hayago_kernels PRIVATE cpu/routines_avx2.cpp)
  # Untuned, GCC clears and copies each set of points with a slow string instruction.
  set_source_files_properties(cpu/routines_avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2;-mpopcnt;-mtune=skylake")
  # Few of these processors lack AVX2, and optimising the code for them fully takes a minute.
  set_source_files_properties(cpu/routines.cpp PROPERTIES COMPILE_OPTIONS -O2 COMPILE_DEFINITIONS HAYAGO_SPARE_INLINING)
  target_compile_definitions(hayago_kernels PRIVATE HAYAGO_HAS_AVX2_ROUTINES)
endif()

if(HAYAGO_WITH_CUDA)
  target_sources(hayago_kernels PRIVATE
    cuda/backend.cpp
    cuda/balancer.cu
    cuda/network_batch.cpp
    cuda/network_kernel.cu
    cuda/outside/attention.cu
    cuda/outside/board_steps.cu
    cuda/outside/convolution.cu
    cuda/outside/runner.cpp
    cuda/outside/weights.cpp
    cuda/playout_kernel.cu
    cuda/runtime.cpp)
  # Their instructions exist in one generation alone, so every build has them for that one.
  add_library(hayago_hopper OBJECT cuda/hopper_kernel.cu cuda/outside/hopper_convolution.cu)
  set_target_properties(hayago_hopper PROPERTIES CUDA_ARCHITECTURES OFF)
  target_compile_options(hayago_hopper PRIVATE
    -gencode=arch=compute_90a,code=sm_90a -gencode=arch=compute_90a,code=compute_90a)
  target_link_libraries(hayago_hopper PRIVATE hayago_common)
  target_sources(hayago_kernels PRIVATE $<TARGET_OBJECTS:hayago_hopper>)
  foreach(library hayago_kernels hayago_hopper)
    target_compile_options(${library} PRIVATE
      "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>"
      "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${HAYAGO_WERROR}>>:--Werror=all-warnings>")
  endforeach()
  target_link_libraries(hayago_kernels PRIVATE CUDA::cudart_static)
else()
  target_sources(hayago_kernels PRIVATE cuda/absent.cpp)
endif()
