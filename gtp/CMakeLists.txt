add_library(hayago_gtp STATIC
  analysis.cpp
  arguments.cpp
  client.cpp
  client_process.cpp
  commands/analyze.cpp
  commands/board.cpp
  commands/commands.cpp
  commands/gogui.cpp
  commands/identity.cpp
  commands/play.cpp
  commands/record.cpp
  commands/time.cpp
  files.cpp
  framing.cpp
  graphics.cpp
  input.cpp
  output.cpp
  server.cpp
  session.cpp
)
target_compile_definitions(hayago_gtp PRIVATE HAYAGO_VERSION="${PROJECT_VERSION}")
target_link_libraries(hayago_gtp PUBLIC hayago_engine)
