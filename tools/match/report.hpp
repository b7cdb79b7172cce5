// The report: one page of HTML that needs no other file and runs no script.
#pragma once

#include <string>

#include "tools/match/standings.hpp"

namespace hayago::match {

std::string make_report(const Standings& standings);

}  // namespace hayago::match
