hayago_add_tests(engine
  SOURCES
    rules_test.cpp
    search_test.cpp
    sgf_test.cpp
    time_test.cpp
  LIBRARIES hayago_engine
  SUITES outside)
