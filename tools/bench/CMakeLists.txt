find_package(nlohmann_json REQUIRED)

add_library(hayago_bench STATIC bench.cpp measure.cpp)
target_link_libraries(hayago_bench PUBLIC hayago_command_line PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(hayago_bench PRIVATE ${HAYAGO_COLD_CODE})
