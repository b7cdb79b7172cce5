# Settings for an executable that runs on other machines with only the C library, and the driver for a GPU.
add_link_options(-static-libstdc++ -static-libgcc)
set(ZLIB_USE_STATIC_LIBS ON)

if(HAYAGO_CUDA AND NOT HAYAGO_WITH_CUDA)
  message(FATAL_ERROR "A package needs the CUDA Toolkit. For one without GPU code, add -DHAYAGO_CUDA=OFF.")
endif()
