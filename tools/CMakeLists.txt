# Linked statically, so that the executable can be copied to a machine without Boost.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)

add_library(hayago_command_line STATIC cli/command_line.cpp cli/console.cpp cli/katago_flags.cpp)
target_link_libraries(hayago_command_line PUBLIC hayago_engine PRIVATE Boost::program_options)

add_executable(hayago cli/main.cpp)
target_compile_definitions(hayago PRIVATE HAYAGO_VERSION="${PROJECT_VERSION}")
target_link_libraries(hayago PRIVATE hayago_command_line hayago_gtp)
target_compile_options(hayago_command_line PRIVATE ${HAYAGO_COLD_CODE})
target_compile_options(hayago PRIVATE ${HAYAGO_COLD_CODE})

# The manual page is made from the executable's help, so that the two cannot differ.
set(manual_sources ${CMAKE_CURRENT_SOURCE_DIR}/package/manual.sh ${CMAKE_CURRENT_SOURCE_DIR}/package/hayago.1.in)
set_property(TARGET hayago PROPERTY LINK_DEPENDS ${manual_sources})
add_custom_command(TARGET hayago POST_BUILD
  COMMAND sh ${manual_sources} $<TARGET_FILE:hayago> ${PROJECT_BINARY_DIR}/hayago.1 VERBATIM)

add_subdirectory(viewer)
foreach(subcommand analysis bench match solve review train)
  add_subdirectory(${subcommand})
  target_link_libraries(hayago PRIVATE hayago_${subcommand})
endforeach()
