find_package(nlohmann_json REQUIRED)

add_library(hayago_solve STATIC problem.cpp report.cpp solve.cpp)
target_link_libraries(hayago_solve PUBLIC hayago_command_line hayago_solver PRIVATE hayago_review nlohmann_json::nlohmann_json)
target_compile_options(hayago_solve PRIVATE ${HAYAGO_COLD_CODE})
