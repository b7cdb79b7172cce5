# Linked statically, so that the executable can be copied to a machine without Boost.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)

add_library(hayago_command_line STATIC command_line.cpp config_file.cpp console.cpp machine.cpp)
target_link_libraries(hayago_command_line PUBLIC hayago_engine PRIVATE Boost::program_options)

add_executable(hayago
  gtp.cpp
  main.cpp
)
target_compile_definitions(hayago PRIVATE HAYAGO_VERSION="${PROJECT_VERSION}")
target_link_libraries(hayago PRIVATE hayago_command_line hayago_gtp)
install(TARGETS hayago)

foreach(subcommand bench match train)
  add_subdirectory(${subcommand})
  target_link_libraries(hayago PRIVATE hayago_${subcommand})
endforeach()
