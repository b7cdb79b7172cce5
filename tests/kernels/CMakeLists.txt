# The engine's plain rules are the playouts' oracle, so these tests link it.
hayago_add_tests(kernels
  SOURCES
    backends_test.cpp
    balance_test.cpp
    ladder_test.cpp
    network_input_test.cpp
    network_test.cpp
    outside_test.cpp
    playouts_test.cpp
    policy_test.cpp
    tactics_test.cpp
    weights_test.cpp
  LIBRARIES hayago_engine ZLIB::ZLIB
  SUITES gpu)
target_compile_definitions(test_kernels PRIVATE HAYAGO_NETWORK_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/network")

if(HAYAGO_WITH_CUDA AND TARGET CUDA::curand)
  hayago_add_tests(philox SOURCES philox_test.cpp LIBRARIES CUDA::curand CUDA::cudart_static)
endif()
