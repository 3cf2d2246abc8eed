// Reading JSON that may be damaged: every complaint names the file and the place in it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace gpuduel::formats {

/// One value in a document. Each accessor throws InputError if the value is of another kind.
class JsonField {
 public:
  /// `name` is what messages call the document.
  static JsonField parse(std::string_view text, const std::string& name);

  JsonField operator[](const std::string& key) const;
  /// Nothing if the member is absent or null.
  std::optional<JsonField> find(const std::string& key) const;
  std::vector<JsonField> items() const;
  std::map<std::string, JsonField> members() const;

  void read(std::string& text) const;
  void read(bool& flag) const;
  // Numbers must not be negative.
  void read(double& number) const;
  void read(int& count) const;
  void read(std::int64_t& count) const;
  void read(std::uint64_t& count) const;

  template <class T>
  void read(std::optional<T>& value) const {
    read(value.emplace());
  }

  template <class T>
  void read(std::vector<T>& list) const {
    for (const JsonField& item : items()) item.read(list.emplace_back());
  }

  template <class T, class Order>
  void read(std::map<std::string, T, Order>& map) const {
    for (const auto& [key, member] : members()) member.read(map[key]);
  }

  template <class T>
  T as() const {
    T value{};
    read(value);
    return value;
  }

  /// Leaves `value` as it is if the member is absent or null.
  template <class T>
  void read_optional(const std::string& key, T& value) const {
    if (const std::optional<JsonField> member = find(key)) member->read(value);
  }

  /// `problem` goes on from the value's place, as in "must be a number".
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  struct Document;

  JsonField(std::shared_ptr<const Document> document, const nlohmann::json& value, std::string place);
  JsonField member(const std::string& key, const nlohmann::json& value) const;
  std::uint64_t count_up_to(std::uint64_t most) const;

  std::shared_ptr<const Document> document_;
  const nlohmann::json* value_;
  std::string place_;
};

}  // namespace gpuduel::formats
