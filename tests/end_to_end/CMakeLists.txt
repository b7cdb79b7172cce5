find_package(nlohmann_json REQUIRED)
hayago_add_tests(end_to_end
  SOURCES analysis_test.cpp engine_process.cpp lost_data_test.cpp opponent_test.cpp outside_network_test.cpp
          released_test.cpp session_test.cpp subcommands_test.cpp transcript_test.cpp
  LIBRARIES hayago_gtp nlohmann_json::nlohmann_json)
add_dependencies(test_end_to_end hayago)
target_compile_definitions(test_end_to_end PRIVATE
  HAYAGO_EXECUTABLE="$<TARGET_FILE:hayago>"
  HAYAGO_TINY_NETWORK="${PROJECT_SOURCE_DIR}/tests/kernels/network/tiny.network"
  HAYAGO_WEIGHTS="${PROJECT_SOURCE_DIR}/kernels/playout/weights/patterns.weights"
  HAYAGO_TRANSCRIPTS="${CMAKE_CURRENT_SOURCE_DIR}/transcripts")

find_program(NODE_EXECUTABLE node)
if(NODE_EXECUTABLE)
  hayago_add_check(end_to_end.sabaki ${NODE_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/sabaki.js $<TARGET_FILE:hayago>)
else()
  hayago_add_check(end_to_end.sabaki sh -c "echo 'skipped: Node.js is not installed' && exit ${HAYAGO_SKIP_STATUS}")
endif()
