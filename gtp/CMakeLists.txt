add_library(hayago_gtp STATIC
  client/client.cpp
  client/process.cpp
  commands/analyze.cpp
  commands/board.cpp
  commands/commands.cpp
  commands/gogui.cpp
  commands/identity.cpp
  commands/parameters.cpp
  commands/play.cpp
  commands/record.cpp
  commands/time.cpp
  io/files.cpp
  io/framing.cpp
  io/input.cpp
  io/output.cpp
  server/analysis.cpp
  server/arguments.cpp
  server/graphics.cpp
  server/server.cpp
  server/session.cpp
)
target_compile_definitions(hayago_gtp PRIVATE HAYAGO_VERSION="${PROJECT_VERSION}")
target_compile_options(hayago_gtp PRIVATE ${HAYAGO_COLD_CODE})
target_link_libraries(hayago_gtp PUBLIC hayago_engine)
