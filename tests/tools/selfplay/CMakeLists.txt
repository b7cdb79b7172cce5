hayago_add_tests(selfplay
  SOURCES game_test.cpp labels_test.cpp network_test.cpp playing_test.cpp scout_test.cpp
  LIBRARIES hayago_selfplay
  SUITES gpu)
target_compile_definitions(test_selfplay PRIVATE
  HAYAGO_EXECUTABLE="$<TARGET_FILE:hayago>" HAYAGO_TEST_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(test_selfplay hayago)

hayago_add_check(selfplay.trainer bash ${CMAKE_CURRENT_SOURCE_DIR}/trainer_test.sh $<TARGET_FILE:hayago> ${HAYAGO_SKIP_STATUS})
# It is long and uses one core, so it starts first.
set_tests_properties(selfplay.trainer PROPERTIES COST 100)
