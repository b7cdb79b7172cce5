// The subcommands. Each takes the arguments after its name and returns the exit status, or throws.
#pragma once

#include "tools/cli/command_line.hpp"

namespace hayago {

int run_analysis(const Arguments& arguments);
int run_bench(const Arguments& arguments);
int run_gtp(const Arguments& arguments);
int run_match(const Arguments& arguments);
int run_review(const Arguments& arguments);
int run_selfplay(const Arguments& arguments);
int run_solve(const Arguments& arguments);
int run_train(const Arguments& arguments);

}  // namespace hayago
