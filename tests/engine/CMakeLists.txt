find_package(nlohmann_json REQUIRED)

hayago_add_tests(engine
  SOURCES
    analyst_test.cpp
    bias_test.cpp
    capture_reader_test.cpp
    counting_test.cpp
    device_fault_test.cpp
    final_status_test.cpp
    handicap_test.cpp
    network_prior_test.cpp
    node_values_test.cpp
    options_test.cpp
    outside_model_test.cpp
    player_test.cpp
    rank_test.cpp
    resignation_test.cpp
    rules_test.cpp
    scheduler_test.cpp
    search_test.cpp
    sgf_dialects_test.cpp
    sgf_test.cpp
    sgf_tree_test.cpp
    time_test.cpp
    value_search_test.cpp
  LIBRARIES hayago_engine nlohmann_json::nlohmann_json
  SUITES gpu outside)
