# Enables CUDA if a working nvcc is found, and sets HAYAGO_WITH_CUDA.
include(${CMAKE_CURRENT_LIST_DIR}/choose_toolkit.cmake)

if(HAYAGO_CUDA AND NOT HAYAGO_NVCC)
  hayago_choose_toolkit(nvcc host faults)
  if(nvcc)
    find_program(HAYAGO_NVCC ${nvcc} REQUIRED)
    set(CMAKE_CUDA_COMPILER ${HAYAGO_NVCC} CACHE FILEPATH "CUDA compiler" FORCE)
    if(host)
      message(STATUS "nvcc's host compiler is ${host}")
      set(CMAKE_CUDA_HOST_COMPILER ${host} CACHE FILEPATH "nvcc's host compiler")
    endif()
  elseif(faults)
    set(level WARNING)
    if(HAYAGO_WERROR)
      set(level FATAL_ERROR)
    endif()
    message(${level} "The GPU code cannot be built:${faults}\n"
      "Install a newer CUDA Toolkit, or a g++ that yours supports, such as the package g++-12. CUDACXX and "
      "CUDAHOSTCXX name them if they are not found. Then delete ${CMAKE_BINARY_DIR} and build again.")
  else()
    message(STATUS "No CUDA Toolkit was found: building for the CPU only")
  endif()
endif()

set(HAYAGO_WITH_CUDA OFF)
if(HAYAGO_CUDA AND HAYAGO_NVCC)
  set(HAYAGO_WITH_CUDA ON)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    hayago_choose_architectures(architectures ${HAYAGO_NVCC})
    set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPU generations to compile for")
  endif()
  message(STATUS "Building with ${HAYAGO_NVCC} for the GPU generations ${CMAKE_CUDA_ARCHITECTURES}")
  enable_language(CUDA)
  # After the language, so that it takes the libraries of that very nvcc.
  find_package(CUDAToolkit 12 REQUIRED)
  # An older host compiler must not bring its own C++ library to the link.
  list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc/")
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
  # CMake learned this flag in 3.25.2.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
