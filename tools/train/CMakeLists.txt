add_library(hayago_train STATIC balance.cpp fit.cpp train.cpp)
target_link_libraries(hayago_train PUBLIC hayago_command_line PRIVATE hayago_match)
add_subdirectory(selfplay)
target_link_libraries(hayago_train PUBLIC hayago_selfplay)
