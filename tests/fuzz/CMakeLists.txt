# hayago_add_fuzzer(<name> <library>...) builds <name>_fuzzer.cpp as fuzz_<name>, and registers the test
# fuzz.<name>, which replays corpus/<name>/. Without libFuzzer, replaying is all that the executable does.
function(hayago_add_fuzzer name)
  add_executable(fuzz_${name} ${name}_fuzzer.cpp)
  target_link_libraries(fuzz_${name} PRIVATE hayago_fuzz_driver ${ARGN})
  if(NOT HAYAGO_FUZZ)
    target_compile_options(fuzz_${name} PRIVATE -O0)
  endif()
  hayago_add_check(fuzz.${name} fuzz_${name} -runs=0 ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
endfunction()

add_library(hayago_fuzz_driver STATIC ../support/temporary_folder.cpp)
target_link_libraries(hayago_fuzz_driver PUBLIC hayago_common)
if(HAYAGO_FUZZ)
  target_link_options(hayago_fuzz_driver INTERFACE -fsanitize=fuzzer)
else()
  target_sources(hayago_fuzz_driver PRIVATE replay.cpp)
  target_compile_options(hayago_fuzz_driver PRIVATE -O0)
endif()

find_package(Boost 1.74 REQUIRED CONFIG)
hayago_add_fuzzer(gtp hayago_gtp)
hayago_add_fuzzer(sgf hayago_engine)
hayago_add_fuzzer(weights hayago_engine Boost::headers)
target_compile_definitions(fuzz_weights PRIVATE
  HAYAGO_NETWORK_FILE="${PROJECT_SOURCE_DIR}/tests/kernels/network/tiny.network")

if(HAYAGO_FUZZ)
  # Tracing every comparison of a playout or a checksum would take most of the time, and guide nothing.
  get_directory_property(kernel_targets DIRECTORY ${PROJECT_SOURCE_DIR}/kernels BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS kernel_targets ITEMS fuzz_weights)
    target_compile_options(${target} PRIVATE -fno-sanitize-coverage=trace-cmp)
  endforeach()
endif()
