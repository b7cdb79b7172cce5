// SGF syntax: finds the games in a text, checks their trees and lists the properties of each main line.
#include "engine/sgf/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/encoding.hpp"

namespace hayago::sgf {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kLongestExcerpt = 20;

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower_case(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_letter(char letter) { return is_capital(letter) || is_lower_case(letter); }
bool is_ascii(char letter) { return static_cast<unsigned char>(letter) < 0x80; }

// LF, CR LF and a lone CR each end one line.
bool ends_line(std::string_view text, std::size_t offset) {
  return text[offset] == '\n' || (text[offset] == '\r' && !text.substr(offset).starts_with("\r\n"));
}

// The text may be in any encoding.
std::string ascii_excerpt(std::string_view text) {
  std::string shown(text.substr(0, kLongestExcerpt));
  std::ranges::replace_if(shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return text.size() > kLongestExcerpt ? shown + "..." : shown;
}

}  // namespace

std::string unescape(std::string_view value) {
  std::string text;
  bool escaped = false;
  for (std::size_t offset = 0; offset < value.size(); ++offset) {
    const bool line_end = ends_line(value, offset);
    if (value[offset] == '\r' && !line_end) continue;
    const bool escapes = !escaped && value[offset] == '\\';
    if (!escapes && !(escaped && line_end)) text += line_end ? '\n' : value[offset];
    escaped = escapes;
  }
  return text;
}

Scanner::Scanner(std::string_view text) : text_(text) {
  if (text.size() > kMaxSgfMib << 20)
    throw SgfError(fmt::format("the record has more than {} MiB", kMaxSgfMib));
  if (std::optional<std::string> converted = from_utf16(text)) {
    converted_ = std::move(*converted);
    text_ = converted_;
  }
}

bool Scanner::next_game(std::vector<Property>& main_line) {
  main_line.clear();
  if (!find_game()) return false;

  // The main line takes the first variation at every fork, so it ends at the first closing parenthesis.
  bool on_main_line = true;
  int node = -1;
  for (int depth = 1; depth > 0;) {
    skip_space();
    if (offset_ == text_.size()) throw error(offset_ - 1, "the record ends before its closing parenthesis");
    const char letter = text_[offset_];
    if (letter == '(' || letter == ')') {
      depth += letter == '(' ? 1 : -1;
      if (depth > kMaxSgfNesting) {
        throw error(offset_, fmt::format("variations are nested more than {} deep", kMaxSgfNesting));
      }
      on_main_line = on_main_line && letter == '(';
      ++offset_;
    } else if (letter == ';') {
      ++node;
      ++offset_;
    } else {
      read_property(node, on_main_line ? &main_line : nullptr);
    }
  }
  skip_space();
  if (text_.substr(offset_).starts_with(';')) throw error(offset_, "a node follows the end of the game");
  return true;
}

SgfError Scanner::error(const Property& property, std::string_view cause) const {
  return error(property.value.data() - text_.data(),
               fmt::format("{}[{}] {}", property.name, ascii_excerpt(property.value), cause));
}

SgfError Scanner::error(std::size_t offset, std::string_view cause) const {
  if (offset < counted_offset_) {
    counted_offset_ = 0;
    counted_lines_ = 1;
  }
  for (; counted_offset_ < offset; ++counted_offset_)
    counted_lines_ += ends_line(text_, counted_offset_) ? 1 : 0;
  return SgfError{fmt::format("line {}: {}", counted_lines_, cause)};
}

// A game starts with "(;". Other parentheses belong to the mail or web page around it.
bool Scanner::find_game() {
  for (std::size_t open = text_.find('(', offset_); open != kNowhere; open = text_.find('(', offset_)) {
    offset_ = open + 1;
    skip_space();
    if (text_.substr(offset_).starts_with(';')) return true;
    // Or a later variation would pass for the game.
    if (offset_ < text_.size() && is_capital(text_[offset_]) && syntax_follows(offset_)) {
      throw error(open, "the game's first node lacks its semicolon");
    }
  }
  offset_ = text_.size();
  return false;
}

void Scanner::skip_space() {
  while (offset_ < text_.size() && is_space(text_[offset_])) ++offset_;
}

void Scanner::read_property(int node, std::vector<Property>* kept) {
  const std::size_t start = offset_;
  const std::string name = read_name();
  skip_space();
  if (name.empty() || !text_.substr(offset_).starts_with('[')) {
    throw error(start, fmt::format("expected a property such as B[dd], found \"{}\"",
                                   ascii_excerpt(text_.substr(start))));
  }
  if (name.size() > 2) kept = nullptr;  // A private property.
  while (text_.substr(offset_).starts_with('[')) {
    const std::string_view value = read_value();
    skip_space();
    if (kept == nullptr) continue;
    if (kept->size() == kMaxSgfValues) {
      throw error(start, fmt::format("the main line has more than {} values", kMaxSgfValues));
    }
    kept->push_back({name, value, node});
  }
}

std::string Scanner::read_name() {
  std::string name;
  for (; offset_ < text_.size() && is_letter(text_[offset_]); ++offset_) {
    if (is_capital(text_[offset_])) name += text_[offset_];
  }
  return name;
}

// In GBK, Big5 and Shift-JIS, the second byte of a character can be ']' or '\', and CA is often missing or
// wrong. So in text that is not UTF-8, a bracket after a high byte ends the value only if SGF follows it.
std::string_view Scanner::read_value() {
  const std::size_t start = offset_ + 1;
  bool is_utf8 = true;
  std::size_t end = kNowhere;
  for (std::size_t offset = start; offset < text_.size(); ++offset) {
    if (is_utf8 && !is_ascii(text_[offset])) {
      const int length = utf8_length(text_.substr(offset));
      is_utf8 = length > 0;
      offset += std::max(length - 1, 0);
    } else if (text_[offset] == ']') {
      const std::size_t before = text_.find_last_not_of('\\', offset - 1);
      const bool in_doubt = !is_utf8 && !is_ascii(text_[before]);
      const bool escaped = (offset - 1 - before) % 2 == 1;
      if (!in_doubt && escaped) continue;
      end = offset;  // One in doubt stands if no other comes.
      if (!in_doubt || syntax_follows(offset + 1)) break;
    }
  }
  if (end == kNowhere) throw error(offset_, "a value lacks its closing bracket");
  offset_ = end + 1;
  return text_.substr(start, end - start);
}

// Whether the text goes on with punctuation and a property, or ends with punctuation.
bool Scanner::syntax_follows(std::size_t offset) const {
  offset = text_.find_first_not_of(" \t\r\n;()", offset);
  if (offset == kNowhere) return true;
  if (is_lower_case(text_[offset])) return false;
  while (offset < text_.size() && is_letter(text_[offset])) ++offset;
  while (offset < text_.size() && is_space(text_[offset])) ++offset;
  return text_.substr(offset).starts_with('[');
}

}  // namespace hayago::sgf
