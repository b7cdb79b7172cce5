#include "engine/base/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "engine/base/encoding.hpp"

namespace hayago {
namespace {

constexpr int kMaxJsonNesting = 16;

}  // namespace

std::string format_json(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

JsonField JsonField::parse(std::string_view text) {
  const auto limit_nesting = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    if (depth <= kMaxJsonNesting) return true;
    throw JsonError("", fmt::format("the JSON is nested more than {} deep", kMaxJsonNesting));
  };
  try {
    JsonField whole;
    whole.value_ = std::make_shared<Json>(Json::parse(text, limit_nesting));
    return whole;
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // "[json.exception.parse_error.101] parse error at ..."
    throw JsonError("", "this is not valid JSON: " + excerpt(message.substr(message.find(' ') + 1)));
  }
}

JsonField::operator bool() const { return value_ != nullptr && !value_->is_null(); }

const Json& JsonField::json() const {
  static const Json absent;
  return value_ ? *value_ : absent;
}

void JsonField::refuse(std::string_view expected) const {
  throw JsonError(outer_name_,
                  fmt::format("{} must be {}, {}", name_.empty() ? "the JSON" : "'" + excerpt(name_) + "'",
                              expected, *this ? "not " + excerpt(format_json(*value_)) : "but is missing"));
}

JsonField JsonField::part(const Json* value, std::string_view name) const {
  JsonField field;
  field.value_ = {value_, value};
  field.name_ = name;
  field.outer_name_ = outer_name_.empty() ? name : outer_name_;
  return field;
}

JsonField JsonField::operator[](std::string_view key) const {
  if (!*this || !value_->is_object()) refuse("an object");
  const auto found = value_->find(std::string(key));
  return part(found == value_->end() ? nullptr : &*found, key);
}

std::vector<JsonField> JsonField::members() const {
  if (!*this || !value_->is_object()) refuse("an object");
  std::vector<JsonField> fields;
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>())
    fields.push_back(part(&value, key));
  return fields;
}

std::vector<JsonField> JsonField::items() const {
  if (!*this || !value_->is_array()) refuse("an array");
  std::vector<JsonField> fields;
  fields.reserve(value_->size());
  for (const Json& item : *value_) fields.push_back(part(&item, name_));
  return fields;
}

std::vector<JsonField> JsonField::items(std::size_t count) const {
  if (!*this || value_->size() != count) refuse(fmt::format("an array of {}", count));
  return items();
}

std::string JsonField::text() const {
  if (!*this || !value_->is_string()) refuse("a string");
  return value_->get<std::string>();
}

std::size_t JsonField::choice(std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, text());
  if (found == names.end()) refuse(fmt::format("one of {}", fmt::join(names, ", ")));
  return found - names.begin();
}

bool JsonField::flag() const {
  if (!*this || !value_->is_boolean()) refuse("true or false");
  return value_->get<bool>();
}

double JsonField::number(double least, double most) const {
  if (!*this || !value_->is_number() || value_->get<double>() < least || value_->get<double>() > most) {
    refuse(std::isinf(most) ? fmt::format("a number of {} or more", least)
                            : fmt::format("a number from {} to {}", least, most));
  }
  return value_->get<double>();
}

int JsonField::integer(int least, int most) const {
  const double value = number(least, most);
  if (value != std::floor(value)) refuse("a whole number");
  return static_cast<int>(value);
}

std::uint64_t JsonField::count() const {
  if (!*this || !value_->is_number_unsigned()) refuse("a whole number of 0 or more");
  return value_->get<std::uint64_t>();
}

}  // namespace hayago
