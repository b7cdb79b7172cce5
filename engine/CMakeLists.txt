add_library(hayago_engine STATIC
  options.cpp
)
target_link_libraries(hayago_engine PUBLIC hayago_kernels)
