add_library(hayago_engine STATIC
  base/encoding.cpp
  base/files.cpp
  base/process.cpp
  base/system.cpp
  go/agreed_board.cpp
  go/board.cpp
  go/capture_reader.cpp
  go/game.cpp
  go/handicap.cpp
  go/notation.cpp
  go/rules.cpp
  go/scoring.cpp
  go/sgf/reader.cpp
  go/sgf/recording.cpp
  go/sgf/scanner.cpp
  go/sgf/server_formats.cpp
  go/sgf/tree.cpp
  go/sgf/values.cpp
  life/estimator.cpp
  life/final_status.cpp
  life/group.cpp
  model/cache.cpp
  model/files.cpp
  model/network.cpp
  model/outside/areas.cpp
  model/outside/encoder.cpp
  model/outside/ladders.cpp
  model/outside/model.cpp
  model/past.cpp
  model/patterns.cpp
  play/amateur.cpp
  play/analyst.cpp
  play/candidates.cpp
  play/endgame.cpp
  play/engine.cpp
  play/komi.cpp
  play/options.cpp
  play/player.cpp
  play/request.cpp
  play/time_control.cpp
  play/turn.cpp
  search/backup.cpp
  search/bias.cpp
  search/descent.cpp
  search/evaluator.cpp
  search/expander.cpp
  search/flight.cpp
  search/plan.cpp
  search/scheduler.cpp
  search/search.cpp
  search/selector.cpp
  search/summary.cpp
  search/tree.cpp
)
target_link_libraries(hayago_engine PUBLIC hayago_kernels PRIVATE ZLIB::ZLIB ${CMAKE_DL_LIBS})
# Without it, a prefetch for writing only reads. A processor that lacks the instruction skips it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(hayago_engine PRIVATE -mprfchw)
endif()

# Optimising under a sanitizer is slow, so there the code that runs between searches is compiled apart.
if(HAYAGO_HOT_CODE_ONLY AND CMAKE_BUILD_TYPE STREQUAL Sanitize)
  get_target_property(warm hayago_engine SOURCES)
  set(hot ${warm})
  list(FILTER warm INCLUDE REGEX "^(base/(encoding|files|process)|go/(handicap|notation|sgf)|model/files|play/)")
  list(REMOVE_ITEM hot ${warm})
  add_library(hayago_engine_warm OBJECT ${warm})
  target_link_libraries(hayago_engine_warm PRIVATE hayago_kernels ZLIB::ZLIB)
  target_compile_options(hayago_engine_warm PRIVATE ${HAYAGO_WARM_CODE})
  set_property(TARGET hayago_engine PROPERTY SOURCES ${hot} $<TARGET_OBJECTS:hayago_engine_warm>)
endif()

# Apart from the engine, since its library is slow to compile and the search does not wait for it.
find_package(nlohmann_json 3.9 REQUIRED)
add_library(hayago_json STATIC base/json.cpp)
target_link_libraries(hayago_json PUBLIC hayago_engine nlohmann_json::nlohmann_json)
target_compile_options(hayago_json PRIVATE ${HAYAGO_COLD_CODE})

# The solver needs boards, and counting needs the solver.
add_subdirectory(life/solver)
target_link_libraries(hayago_engine PRIVATE hayago_solver)
