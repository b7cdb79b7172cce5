// JSON from files and clients, read field by field with its types and ranges checked.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace hayago {

using Json = nlohmann::ordered_json;

class JsonError : public std::runtime_error {
 public:
  JsonError(std::string outer_field, const std::string& message)
      : std::runtime_error(message), field(std::move(outer_field)) {}

  std::string field;  // The member of the outermost object that is at fault; empty for the whole text.
};

// Bytes that are not UTF-8 are replaced. A negative indent gives one line.
std::string format_json(const Json& json, int indent = -1);

// A value, which may be absent, and its place in a text. What reads it throws JsonError if it does not fit.
class JsonField {
 public:
  // Refuses deep nesting, since the library copies and prints by recursion.
  static JsonField parse(std::string_view text);

  // False if it is absent or null.
  explicit operator bool() const;
  const Json& json() const;  // Null if absent.
  const std::string& name() const { return name_; }
  [[noreturn]] void refuse(std::string_view expected) const;

  JsonField operator[](std::string_view key) const;
  std::vector<JsonField> members() const;
  std::vector<JsonField> items() const;
  std::vector<JsonField> items(std::size_t count) const;

  std::string text() const;
  std::string text_or(std::string absent) const { return *this ? text() : std::move(absent); }
  std::size_t choice(std::span<const std::string_view> names) const;
  bool flag() const;
  double number(double least, double most = std::numeric_limits<double>::infinity()) const;
  int integer(int least, int most = std::numeric_limits<int>::max()) const;
  std::uint64_t count() const;

 private:
  JsonField part(const Json* value, std::string_view name) const;

  std::shared_ptr<const Json> value_;  // Keeps the whole text's values alive.
  std::string name_;
  std::string outer_name_;
};

}  // namespace hayago
