#include "formats/text/json_field.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <gpuduel/error.hpp>

namespace gpuduel::formats {

struct JsonField::Document {
  std::string name;
  nlohmann::json root;
};

JsonField::JsonField(std::shared_ptr<const Document> document, const nlohmann::json& value, std::string place)
    : document_(std::move(document)), value_(&value), place_(std::move(place)) {}

JsonField JsonField::parse(std::string_view text, const std::string& name) {
  try {
    const auto document = std::make_shared<const Document>(Document{name, nlohmann::json::parse(text)});
    return {document, document->root, ""};
  } catch (const nlohmann::json::parse_error& error) {
    if (error.byte > text.size()) throw InputError(name + ": the JSON is cut short");
    const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
    throw InputError(fmt::format("{}, line {}: this is not valid JSON", name, line));
  } catch (const nlohmann::json::out_of_range&) {
    throw InputError(name + ": a number in the JSON is too large");
  }
}

void JsonField::fail(std::string_view problem) const {
  throw InputError(fmt::format("{}: {} {}", document_->name, place_.empty() ? "the file" : place_, problem));
}

JsonField JsonField::member(const std::string& key, const nlohmann::json& value) const {
  return {document_, value, place_.empty() ? key : place_ + "." + key};
}

std::optional<JsonField> JsonField::find(const std::string& key) const {
  if (!value_->is_object()) fail("must be an object");
  const auto found = value_->find(key);
  if (found == value_->end() || found->is_null()) return {};
  return member(key, *found);
}

JsonField JsonField::operator[](const std::string& key) const {
  std::optional<JsonField> found = find(key);
  if (!found) fail(fmt::format("has no \"{}\"", key));
  return *std::move(found);
}

std::vector<JsonField> JsonField::items() const {
  if (!value_->is_array()) fail("must be a list");
  std::vector<JsonField> items;
  for (const nlohmann::json& item : *value_)
    items.push_back({document_, item, fmt::format("{}[{}]", place_, items.size())});
  return items;
}

std::map<std::string, JsonField> JsonField::members() const {
  if (!value_->is_object()) fail("must be an object");
  std::map<std::string, JsonField> members;
  for (const auto& item : value_->items()) members.emplace(item.key(), member(item.key(), item.value()));
  return members;
}

void JsonField::read(std::string& text) const {
  if (!value_->is_string()) fail("must be text");
  value_->get_to(text);
}

void JsonField::read(bool& flag) const {
  if (!value_->is_boolean()) fail("must be true or false");
  value_->get_to(flag);
}

void JsonField::read(double& number) const {
  if (!value_->is_number() || value_->get<double>() < 0) fail("must be a number, 0 or more");
  value_->get_to(number);
}

std::uint64_t JsonField::count_up_to(std::uint64_t most) const {
  if (!value_->is_number_unsigned() || value_->get<std::uint64_t>() > most)
    fail(fmt::format("must be a whole number from 0 to {}", most));
  return value_->get<std::uint64_t>();
}

void JsonField::read(int& count) const {
  count = static_cast<int>(count_up_to(std::numeric_limits<int>::max()));
}

void JsonField::read(std::int64_t& count) const {
  count = static_cast<std::int64_t>(count_up_to(std::numeric_limits<std::int64_t>::max()));
}

void JsonField::read(std::uint64_t& count) const {
  count = count_up_to(std::numeric_limits<std::uint64_t>::max());
}

}  // namespace gpuduel::formats
