add_library(hayago_gtp STATIC
  analysis.cpp
  analyze_commands.cpp
  arguments.cpp
  board_commands.cpp
  client.cpp
  commands.cpp
  framing.cpp
  gogui_commands.cpp
  graphics.cpp
  identity_commands.cpp
  input.cpp
  output.cpp
  parameter_commands.cpp
  play_commands.cpp
  record_commands.cpp
  server.cpp
  session.cpp
  time_commands.cpp
)
target_compile_definitions(hayago_gtp PRIVATE HAYAGO_VERSION="${PROJECT_VERSION}")
target_compile_options(hayago_gtp PRIVATE ${HAYAGO_COLD_CODE})
target_link_libraries(hayago_gtp PUBLIC hayago_engine)
