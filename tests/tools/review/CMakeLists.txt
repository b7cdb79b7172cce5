hayago_add_tests(review
  SOURCES ../match/harness.cpp command_test.cpp verdicts_test.cpp
  LIBRARIES hayago_match hayago_review
  SUITES browser sabaki)
target_compile_definitions(test_review PRIVATE
  HAYAGO_EXECUTABLE="$<TARGET_FILE:hayago>" HAYAGO_TEST_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(test_review hayago)
