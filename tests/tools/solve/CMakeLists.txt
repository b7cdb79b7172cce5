hayago_add_tests(solve SOURCES command_test.cpp solver_test.cpp LIBRARIES hayago_solve)
