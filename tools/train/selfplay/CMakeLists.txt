add_library(hayago_selfplay STATIC answer.cpp examples.cpp game.cpp hall.cpp openings.cpp record.cpp scout.cpp
                                   selfplay.cpp)
target_link_libraries(hayago_selfplay PUBLIC hayago_command_line PRIVATE hayago_json)
target_compile_options(hayago_selfplay PRIVATE $<$<CONFIG:Release>:-O2> ${HAYAGO_WARM_CODE})
