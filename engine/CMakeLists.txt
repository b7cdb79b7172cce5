add_library(hayago_engine STATIC
  board.cpp
  game.cpp
  handicap.cpp
  notation.cpp
  options.cpp
  rules.cpp
  scoring.cpp
)
target_link_libraries(hayago_engine PUBLIC hayago_kernels)
