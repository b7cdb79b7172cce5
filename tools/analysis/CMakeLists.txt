add_library(hayago_analysis STATIC analysis.cpp query.cpp response.cpp server.cpp)
target_compile_definitions(hayago_analysis PRIVATE HAYAGO_VERSION="${PROJECT_VERSION}")
target_link_libraries(hayago_analysis PUBLIC hayago_command_line hayago_gtp PRIVATE hayago_json)
target_compile_options(hayago_analysis PRIVATE ${HAYAGO_COLD_CODE})
