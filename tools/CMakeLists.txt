# Linked statically, so that the executable can be copied to a machine without Boost.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)

add_library(hayago_command_line STATIC command_line.cpp config_file.cpp)
target_link_libraries(hayago_command_line PUBLIC hayago_engine PRIVATE Boost::program_options)

# Until the backends and the search exist, the executable cannot link.
get_target_property(kernels_type hayago_kernels TYPE)
if(kernels_type STREQUAL "INTERFACE_LIBRARY")
  set(not_yet EXCLUDE_FROM_ALL)
endif()

add_executable(hayago ${not_yet}
  gtp.cpp
  main.cpp
)
target_compile_definitions(hayago PRIVATE HAYAGO_VERSION="${PROJECT_VERSION}")
target_link_libraries(hayago PRIVATE hayago_command_line)
install(TARGETS hayago)

foreach(subcommand bench train)
  add_subdirectory(${subcommand})
  target_link_libraries(hayago PRIVATE hayago_${subcommand})
endforeach()
