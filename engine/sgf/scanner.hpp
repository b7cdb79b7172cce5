// SGF syntax: finds the games in a text, checks their trees and lists the properties of each main line.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "engine/sgf/sgf.hpp"

namespace hayago::sgf {

// One value: AB[aa][bb] is two of these.
struct Property {
  std::string name;        // Capitals only, so that PlayerBlack is PB.
  std::string_view value;  // Still escaped. It points into the scanner's text.
  int node = 0;            // The root is 0.
};

// Drops escapes and soft line breaks, and makes every line end in LF.
std::string unescape(std::string_view value);

class Scanner {
 public:
  // `text` must outlive the scanner.
  explicit Scanner(std::string_view text);
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;

  // Skips text up to the next game. False if there is none. Throws SgfError.
  bool next_game(std::vector<Property>& main_line);

  // "line 3: KM[six] cause"
  SgfError error(const Property& property, std::string_view cause) const;

 private:
  SgfError error(std::size_t offset, std::string_view cause) const;
  bool find_game();
  void skip_space();
  void read_property(int node, std::vector<Property>* kept);
  std::string read_name();
  std::string_view read_value();
  bool syntax_follows(std::size_t offset) const;

  std::string converted_;
  std::string_view text_;
  std::size_t offset_ = 0;
  // Where line counting last stopped, so that a collection full of bad games is still read in one pass.
  mutable std::size_t counted_offset_ = 0;
  mutable std::size_t counted_lines_ = 1;
};

}  // namespace hayago::sgf
