#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/base/encoding.hpp"
#include "engine/base/words.hpp"
#include "engine/go/sgf/scanner.hpp"
#include "engine/go/sgf/values.hpp"

namespace hayago::sgf {
namespace {

constexpr const char* kUtf8 = "UTF-8";
constexpr const char* kSgfDefault = "ISO-8859-1";

// ISO-2022-JP has only seven bits, and shifts to its other characters with an escape.
bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80 && letter != '\x1B'; });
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

bool extends_ascii(std::string_view charset) {
  constexpr std::string_view kSample = "(;B[aa])";
  const auto decoded = to_utf8(kSample, charset);
  return decoded && decoded->text == kSample;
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
