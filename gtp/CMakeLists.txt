add_library(hayago_gtp STATIC
  analysis.cpp
  arguments.cpp
  board_commands.cpp
  client.cpp
  gogui_commands.cpp
  identity_commands.cpp
  play_commands.cpp
  server.cpp
  streams.cpp
)
target_compile_definitions(hayago_gtp PRIVATE HAYAGO_VERSION="${PROJECT_VERSION}")
target_compile_options(hayago_gtp PRIVATE ${HAYAGO_COLD_CODE})
target_link_libraries(hayago_gtp PUBLIC hayago_engine)
