find_package(nlohmann_json 3.9 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

add_library(hayago_match STATIC
  analyzed_move.cpp
  clocks.cpp
  definition.cpp
  difference.cpp
  drawings.cpp
  external_contestant.cpp
  hayago_contestant.cpp
  journal.cpp
  judge.cpp
  lineup.cpp
  match.cpp
  openings.cpp
  plan.cpp
  ratings.cpp
  referee.cpp
  report.cpp
  results_format.cpp
  resumption.cpp
  roster.cpp
  runner.cpp
  schedule.cpp
  shards.cpp
  sharing.cpp
  standings.cpp
  statistics.cpp
  store.cpp
  summary.cpp
  text.cpp
)
target_compile_definitions(hayago_match PRIVATE HAYAGO_VERSION="${PROJECT_VERSION}")
target_link_libraries(hayago_match
  PUBLIC hayago_command_line hayago_gtp
  PRIVATE hayago_viewer nlohmann_json::nlohmann_json Eigen3::Eigen)
hayago_embed_text(hayago_match kReportStyle report.css)
hayago_embed_text(hayago_match kReportScript report.js)
target_compile_options(hayago_match PRIVATE ${HAYAGO_COLD_CODE})
