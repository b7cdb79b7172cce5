add_library(hayago_engine STATIC
  board.cpp
  game.cpp
  handicap.cpp
  notation.cpp
  options.cpp
  rules.cpp
  scoring.cpp
  search/backup.cpp
  search/descent.cpp
  search/expander.cpp
  search/search.cpp
  search/selector.cpp
  search/summary.cpp
  search/tree.cpp
  search/worker.cpp
)
target_link_libraries(hayago_engine PUBLIC hayago_kernels)
