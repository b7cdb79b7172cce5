#include "engine/go/sgf/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/base/encoding.hpp"
#include "engine/base/words.hpp"
#include "engine/go/sgf/values.hpp"

namespace hayago::sgf {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kLongestExcerpt = 20;
constexpr std::size_t kLongestName = 64;

// Long names whose capitals, which old SGF goes by, are not the short name.
constexpr auto kPlainNames = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"SIZE", "SZ"}, {"KOMI", "KM"}, {"HANDICAP", "HA"}, {"RULES", "RU"}});
// What opens a game, and hardly ever a variation.
constexpr auto kRootOpenings = std::to_array<std::string_view>(
    {"GM[", "FF[", "SZ[", "CA[", "AP[", "EV[", "GN[", "DT[", "PB[", "PW[", "KM[",
     "TE[", "HA[", "RE[", "RU[", "PC[", "RO[", "BR[", "WR[", "ST[", "SO[", "US["});

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower_case(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_letter(char letter) { return is_capital(letter) || is_lower_case(letter); }
bool is_ascii(char letter) { return static_cast<unsigned char>(letter) < 0x80; }

// A move gets a node of its own if it shares one with the root, a setup or another move, so that a line can
// end or fork before any move. Returns the last node.
SgfTree::Node fill_node(SgfTree& tree, SgfTree::Node node, std::vector<SgfProperty> properties) {
  bool is_taken = node == SgfTree::kRoot || std::ranges::any_of(properties, &SgfProperty::is_setup);
  SgfTree::Node last = node;
  for (SgfProperty& property : properties) {
    if (property.is_move() && std::exchange(is_taken, true)) last = tree.add_child(last);
    tree.properties(property.is_move() || property.name == "PL" ? last : node).push_back(std::move(property));
  }
  return last;
}

constexpr const char* kUtf8 = "UTF-8";
constexpr const char* kSgfDefault = "ISO-8859-1";

// ISO-2022-JP has only seven bits, and shifts to its other characters with an escape.
bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80 && letter != '\x1B'; });
}

// False if it is unknown, or spells ASCII otherwise, as UTF-16 does.
bool extends_ascii(std::string_view charset) {
  constexpr std::string_view kSample = "(;B[aa])";
  const auto decoded = to_utf8(kSample, charset);
  return decoded && decoded->text == kSample;
}

std::string choose_charset(const SgfTree& tree, const std::vector<SgfProperty*>& texts,
                           const std::string& encoding, std::vector<std::string>& warnings) {
  const auto& root = tree.properties(SgfTree::kRoot);
  const auto declared = std::ranges::find(root, "CA", &SgfProperty::name);
  if (declared != root.end() && !trim(declared->value).empty()) {
    if (extends_ascii(trim(declared->value))) return std::string(trim(declared->value));
    warnings.push_back(declared->describe("is not an encoding that this file can have; it is ignored"));
  }
  if (!encoding.empty()) return encoding;
  // Most programs now write UTF-8, and many do not say so.
  const auto other = std::ranges::find_if(texts, [](const SgfProperty* text) {
    return valid_utf8(text->value) != text->value || text->value.find("\x1B$") != std::string::npos;
  });
  if (other == texts.end()) return kUtf8;
  warnings.push_back(
      (*other)->describe("is read as Latin-1; if that is wrong, name the encoding with --encoding"));
  return kSgfDefault;
}

}  // namespace

Scanner::Scanner(std::string_view text, const std::string& encoding)
    : whole_text_(text), is_unicode_(text.starts_with(kByteOrderMark)) {
  if (text.size() > kMaxSgfMib << 20)
    throw SgfError(fmt::format("the record has more than {} MiB", kMaxSgfMib));
  std::optional<std::string> converted = from_utf16(text);
  // Its punctuation cannot be found until the whole text is decoded.
  if (!converted && !is_unicode_ && !encoding.empty() && !extends_ascii(encoding))
    converted = to_utf8(text, encoding).value().text;
  if (converted) {
    converted_ = std::move(*converted);
    whole_text_ = converted_;
    is_unicode_ = true;
  }
  if (std::optional<std::string> as_sgf = from_server_format(whole_text_))
    whole_text_ = converted_ = std::move(*as_sgf);
}

std::optional<SgfTree> Scanner::next_game() {
  text_ = whole_text_;
  if (!find_game()) return std::nullopt;
  const std::size_t start = offset_;
  // A game that is cut off takes all later ones for its variations. Many such would take quadratic time.
  if (has_failed_) text_ = whole_text_.substr(0, find_root(start));
  try {
    return read_tree();
  } catch (const SgfError&) {
    has_failed_ = true;
    offset_ = find_root(start);
    throw;
  }
}

SgfError Scanner::error(std::size_t offset, std::string_view cause) {
  return SgfError{fmt::format("line {}: {}", line_at(offset), cause)};
}

int Scanner::line_at(std::size_t offset) {
  while (counted_offset_ < offset) counted_lines_ += ends_line(whole_text_, counted_offset_++) ? 1 : 0;
  while (counted_offset_ > offset) counted_lines_ -= ends_line(whole_text_, --counted_offset_) ? 1 : 0;
  return counted_lines_;
}

// A game starts with "(;", or at Cyberoro and Sina with "(" and a property. Other parentheses belong to the
// mail or web page around it.
bool Scanner::find_game() {
  for (std::size_t open = text_.find('(', offset_); open != kNowhere; open = text_.find('(', offset_)) {
    offset_ = open + 1;
    skip_space();
    if (text_.substr(offset_).starts_with(';')) return true;
    if (offset_ < text_.size() && is_capital(text_[offset_]) && syntax_follows(offset_)) return true;
  }
  offset_ = text_.size();
  return false;
}

// Where the next game seems to start, or else the end. For text whose parentheses cannot be trusted.
std::size_t Scanner::find_root(std::size_t offset) const {
  for (; (offset = whole_text_.find('(', offset)) != kNowhere; ++offset) {
    const std::size_t name = whole_text_.find_first_not_of(" \t\r\n;", offset + 1);
    if (name != kNowhere && std::ranges::count(kRootOpenings, whole_text_.substr(name, 3)) > 0) return offset;
  }
  return whole_text_.size();
}

SgfTree Scanner::read_tree() {
  items_ = 0;
  SgfTree tree;
  SgfTree::Node node = fill_node(tree, SgfTree::kRoot, read_node());
  std::vector<SgfTree::Node> forks = {node};  // Where each open parenthesis left its line.
  while (!forks.empty()) {
    skip_space();
    if (offset_ == text_.size()) throw error(offset_ - 1, "the record ends before its closing parenthesis");
    if (text_[offset_] == '(') {
      if (std::ssize(forks) == kMaxSgfNesting) {
        throw error(offset_, fmt::format("variations are nested more than {} deep", kMaxSgfNesting));
      }
      forks.push_back(node);
      ++offset_;
    } else if (text_[offset_] == ')') {
      node = forks.back();
      forks.pop_back();
      ++offset_;
    } else {
      node = fill_node(tree, tree.add_child(node), read_node());
    }
  }
  skip_space();
  if (text_.substr(offset_).starts_with(';')) throw error(offset_, "a node follows the end of the game");
  return tree;
}

std::vector<SgfProperty> Scanner::read_node() {
  count_item();
  if (text_[offset_] == ';') ++offset_;
  std::vector<SgfProperty> properties;
  for (skip_space(); offset_ < text_.size() && std::string_view(";()").find(text_[offset_]) == kNowhere;) {
    const std::size_t start = offset_;
    const std::string name = read_name();
    skip_space();
    if (offset_ == text_.size()) break;
    if (name.empty() || text_[offset_] != '[') {
      throw error(start, fmt::format("expected a property such as B[dd], found \"{}\"",
                                     printable(text_.substr(start, kLongestExcerpt))));
    }
    for (; text_.substr(offset_).starts_with('['); skip_space()) {
      count_item();
      const int line = line_at(offset_);
      properties.push_back({name, std::string(read_value()), line});
    }
  }
  return properties;
}

void Scanner::count_item() {
  if (++items_ > kMaxSgfItems)
    throw error(offset_, fmt::format("the game has more than {} nodes and values", kMaxSgfItems));
}

void Scanner::skip_space() {
  while (offset_ < text_.size() && is_space(text_[offset_])) ++offset_;
}

// Old SGF spells names out, and only their capitals count: PlayerBlack is PB. But Sz is SZ.
std::string Scanner::read_name() {
  std::string letters;
  std::string capitals;
  for (; offset_ < text_.size() && is_letter(text_[offset_]); ++offset_) {
    letters += static_cast<char>(std::toupper(text_[offset_]));
    if (is_capital(text_[offset_])) capitals += text_[offset_];
  }
  if (letters.size() <= 2) return letters;
  const std::string_view name = look_up(kPlainNames, letters).value_or(capitals);
  // Each of a property's values holds a copy of its name.
  return std::string(name.substr(0, kLongestName));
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
    } else if (text_.substr(offset).starts_with("\x1B$")) {
      // In ISO-2022-JP, any printable byte is half a character until the next escape.
      const auto* const stop =
          std::find_if(&text_[offset + 1], text_.end(), [](char byte) { return byte <= ' '; });
      if (stop != text_.end() && *stop == '\x1B') offset = stop - text_.begin() - 1;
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

void decode_values(SgfTree& tree, bool is_unicode, const std::string& encoding,
                   std::vector<std::string>& warnings) {
  std::vector<SgfProperty*> texts;
  for (SgfTree::Node node = 0; node < tree.node_count(); ++node) {
    for (SgfProperty& property : tree.properties(node)) {
      if (is_ascii(property.value)) {
        property.value = tidy(std::move(property.value));
      } else {
        texts.push_back(&property);
      }
    }
  }
  if (texts.empty()) return;
  const std::string charset = is_unicode ? kUtf8 : choose_charset(tree, texts, encoding, warnings);
  bool has_warned = false;
  // Value by value, since a character that is cut in half must not take the closing bracket with it.
  for (SgfProperty* property : texts) {
    const DecodedText decoded = to_utf8(property->value, charset).value();
    if (!decoded.is_whole && !std::exchange(has_warned, true)) {
      warnings.push_back(
          property->describe(fmt::format("has bytes that are not {}; they are left out", excerpt(charset))));
    }
    property->value = tidy(valid_utf8(decoded.text));
  }
}

}  // namespace hayago::sgf
