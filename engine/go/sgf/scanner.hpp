// From a file's bytes to trees: finds the games in a text, reads each, and decodes its values.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/go/sgf/sgf.hpp"

namespace hayago::sgf {

class Scanner {
 public:
  // `text` must outlive the scanner.
  Scanner(std::string_view text, const std::string& encoding);
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;

  // Skips text up to the next game; none if there is none. Its values are still the file's bytes. Throws
  // SgfError, after which the next call goes on with the game after the broken one.
  std::optional<SgfTree> next_game();

  // Whether the file as a whole is known to be Unicode, whatever its games declare.
  bool is_unicode() const { return is_unicode_; }

 private:
  SgfError error(std::size_t offset, std::string_view cause);
  int line_at(std::size_t offset);
  bool find_game();
  std::size_t find_root(std::size_t offset) const;
  SgfTree read_tree();
  std::vector<SgfProperty> read_node();
  void count_item();
  void skip_space();
  std::string read_name();
  std::string_view read_value();
  bool syntax_follows(std::size_t offset) const;

  std::string converted_;
  std::string_view whole_text_;
  std::string_view text_;  // The start of the whole text, as far as the present game may reach.
  bool is_unicode_ = false;
  bool has_failed_ = false;
  std::size_t offset_ = 0;
  std::size_t items_ = 0;  // The present game's nodes and values.
  // Where line counting last stopped.
  std::size_t counted_offset_ = 0;
  int counted_lines_ = 1;
};

// Turns the file's bytes into tidy values: by the game's CA unless the whole file `is_unicode`, or else by
// `encoding` unless that is empty.
void decode_values(SgfTree& tree, bool is_unicode, const std::string& encoding,
                   std::vector<std::string>& warnings);

// The same game as SGF, line for line and in the same encoding. None if the text is in neither format. Bad
// values are passed on, for SGF's reader to name.
std::optional<std::string> from_server_format(std::string_view text);

}  // namespace hayago::sgf
