hayago_add_tests(gtp SOURCES analysis_test.cpp files_test.cpp framing_test.cpp server_test.cpp LIBRARIES hayago_gtp)
