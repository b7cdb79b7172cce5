# Settings for an executable that runs on other machines with only the C library, and the driver for a GPU.
add_link_options(-static-libstdc++ -static-libgcc)

if(HAYAGO_WITH_CUDA)
  # An entry without "-real" also carries PTX, which the driver compiles for cards that have no code here.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 89-real 90)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real)
  endif()
elseif(HAYAGO_CUDA)
  message(FATAL_ERROR "A package needs the CUDA Toolkit. For one without GPU code, add -DHAYAGO_CUDA=OFF.")
endif()
