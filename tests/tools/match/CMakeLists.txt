hayago_add_tests(match
  SOURCES adding_test.cpp harness.cpp planning_test.cpp refereeing_test.cpp resuming_test.cpp
    shared_device_test.cpp statistics_test.cpp
  LIBRARIES hayago_match
  SUITES gnugo sabaki)
target_compile_definitions(test_match PRIVATE
  HAYAGO_EXECUTABLE="$<TARGET_FILE:hayago>" HAYAGO_TEST_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(test_match hayago)
