find_package(doctest REQUIRED)

add_library(hayago_test_support STATIC support/main.cpp support/temporary_folder.cpp)
target_link_libraries(hayago_test_support PUBLIC hayago_common doctest::doctest)
target_compile_definitions(hayago_test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_compile_options(hayago_test_support PRIVATE -O0)

# The exit status with which a test of any kind tells ctest that it was skipped.
set(HAYAGO_SKIP_STATUS 77)
target_compile_definitions(hayago_test_support PRIVATE HAYAGO_SKIP_STATUS=${HAYAGO_SKIP_STATUS})

# hayago_add_check(<name> <command>...) registers a command, such as a script, as a test.
function(hayago_add_check name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${HAYAGO_SKIP_STATUS} TIMEOUT 600
    ENVIRONMENT XDG_CONFIG_HOME=/nonexistent)  # Keeps the user's own config file out.
endfunction()

set(HAYAGO_TEST_FILES_LEFT_OUT "^$" CACHE STRING "A pattern for the test sources that this build leaves out")
set(HAYAGO_TEST_FLAGS "" CACHE STRING "Flags for every doctest executable")

# hayago_add_tests(<name> SOURCES <file>... [LIBRARIES <target>...] [SUITES <suite>...])
# Builds the doctest executable test_<name> and registers it as <name>. Each TEST_SUITE named in SUITES is
# registered apart, as <name>.<suite>. Cases that may be skipped belong in one, so that they hide no others.
function(hayago_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES;SUITES")
  list(FILTER ARG_SOURCES EXCLUDE REGEX "${HAYAGO_TEST_FILES_LEFT_OUT}")
  add_executable(test_${name} ${ARG_SOURCES})
  target_link_libraries(test_${name} PRIVATE hayago_test_support ${ARG_LIBRARIES})
  # Optimising the expansions of assertion macros takes longer than running them.
  target_compile_options(test_${name} PRIVATE -O0)
  if(ARG_SUITES)
    list(JOIN ARG_SUITES "," suites)
    set(other_cases --test-suite-exclude=${suites})
  endif()
  hayago_add_check(${name} test_${name} ${other_cases} ${HAYAGO_TEST_FLAGS})
  foreach(suite IN LISTS ARG_SUITES)
    hayago_add_check(${name}.${suite} test_${name} --test-suite=${suite})
  endforeach()
endfunction()

hayago_add_check(install bash ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
hayago_add_check(toolkit bash ${CMAKE_CURRENT_SOURCE_DIR}/toolkit_test.sh ${CMAKE_COMMAND})

foreach(folder kernels engine gtp tools tools/match tools/selfplay tools/solve tools/review end_to_end fuzz)
  add_subdirectory(${folder})
endforeach()
