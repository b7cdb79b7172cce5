add_library(hayago_solver STATIC fight.cpp frame.cpp prover.cpp solver.cpp)
target_link_libraries(hayago_solver PUBLIC hayago_engine)
target_compile_options(hayago_solver PRIVATE $<$<CONFIG:Release>:-O2>)
