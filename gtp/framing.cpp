// Follows sections 2 and 3 of the GTP 2 specification.
#include "gtp/framing.hpp"

#include <algorithm>
#include <cctype>

namespace hayago::gtp {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";  // Opens command files saved on Windows.

std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words(1);
  for (const char character : line) {
    if (character == ' ' || character == '\t') {
      if (!words.back().empty()) words.emplace_back();
    } else if (std::iscntrl(static_cast<unsigned char>(character)) == 0) {
      words.back() += character;
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

// A text that starts with a line break keeps it, so that a diagram starts on a line of its own.
std::string frame(char status, std::string_view id, std::string_view text) {
  std::string reply(1, status);
  reply += id;
  for (char separator = ' '; !text.empty(); separator = '\n') {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    if (line.empty()) continue;
    reply += separator;
    reply += line;
  }
  return reply + "\n\n";
}

}  // namespace

std::optional<Request> parse_request(std::string_view line) {
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  const std::vector<std::string> words = split_words(line.substr(0, line.find('#')));
  if (words.empty()) return std::nullopt;

  Request request;
  auto word = words.begin();
  if (word->find_first_not_of("0123456789") == std::string::npos) request.id = *word++;
  if (word != words.end()) request.name = *word++;
  request.arguments.assign(word, words.end());
  return request;
}

std::string success_reply(std::string_view id, std::string_view text) { return frame('=', id, text); }
std::string failure_reply(std::string_view id, std::string_view text) { return frame('?', id, text); }

}  // namespace hayago::gtp
