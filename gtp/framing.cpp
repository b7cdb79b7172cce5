// Follows sections 2 and 3 of the GTP 2 specification.
#include "gtp/framing.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "engine/base/encoding.hpp"

namespace hayago::gtp {
namespace {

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

// Text always starts after a space on the first line: GoGui drops everything up to the first space.
std::string frame(char status, std::string_view id, std::string_view text) {
  std::string reply(1, status);
  reply += id;
  char separator = ' ';
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    if (line.empty()) continue;
    reply += std::exchange(separator, '\n');
    reply += line;
  }
  return reply + "\n\n";
}

}  // namespace

std::optional<Request> parse_request(std::string_view line) {
  // It opens command files saved on Windows.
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
