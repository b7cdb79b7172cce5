# Enables CUDA if nvcc is found, and sets HAYAGO_WITH_CUDA.
set(HAYAGO_WITH_CUDA OFF)
if(HAYAGO_CUDA)
  find_package(CUDAToolkit 12 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    set(HAYAGO_WITH_CUDA ON)
  else()
    message(STATUS "No CUDA Toolkit 12 or later was found: building for the CPU only")
  endif()
endif()

if(HAYAGO_WITH_CUDA)
  if(NOT DEFINED CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  # The driver compiles the last one's PTX for any newer card.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 89-real 90 CACHE STRING "GPU generations to compile for")
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
  # CMake learned this flag in 3.25.2.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
