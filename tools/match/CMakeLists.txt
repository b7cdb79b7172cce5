find_package(Eigen3 REQUIRED NO_MODULE)

add_library(hayago_match STATIC
  contestant.cpp
  match.cpp
  plan.cpp
  referee.cpp
  report.cpp
  resumption.cpp
  roster.cpp
  schedule.cpp
  settings.cpp
  statistics.cpp
  store.cpp
  summary.cpp
)
target_compile_definitions(hayago_match PRIVATE HAYAGO_VERSION="${PROJECT_VERSION}")
target_link_libraries(hayago_match
  PUBLIC hayago_command_line hayago_gtp
  PRIVATE hayago_viewer hayago_json Eigen3::Eigen)
hayago_embed_text(hayago_match kReportStyle report.css)
hayago_embed_text(hayago_match kReportScript report.js)
target_compile_options(hayago_match PRIVATE ${HAYAGO_COLD_CODE})
