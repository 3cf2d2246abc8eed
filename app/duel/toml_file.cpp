// Reading a duel's TOML file. Every refusal names its line.
#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <gpuduel/error.hpp>

#include "duel/description.hpp"
#include "user_code/folders.hpp"

namespace gpuduel::app::duel {
namespace {

using Keys = std::vector<std::string_view>;

/// A table keeps its keys by the alphabet, but the first field is the one that was written first.
std::vector<std::pair<std::string, const toml::node*>> in_written_order(const toml::table& table) {
  std::vector<std::pair<std::string, const toml::node*>> entries;
  for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

class TomlReader {
 public:
  explicit TomlReader(std::string path) : description_{.file = std::move(path)} {}

  Description read() && {
    const toml::table top = parse();
    require_known(top, {"steps", "dialect", "truth", "atol", "rtol", "ulps", "set", "fields", "passes"});
    description_.steps = count(top, "steps", 1).value_or(1);
    description_.tolerance = tolerance_in(top);
    if (const std::string truth = text(top, "truth"); !truth.empty() && truth != "shader") {
      if (truth != "kernel")
        fail(*top.get("truth"), R"(truth is "shader" or "kernel"; a saved array is a field's truth)");
      description_.kernel_is_truth = true;
    }
    for (const auto& [name, node] : entries(top, "fields")) add_field(name, table(*node, "fields." + name));

    const toml::array* const passes = top["passes"].as_array();
    if (passes == nullptr || passes->empty()) throw InputError(description_.file + ": it has no [[passes]]");
    for (const toml::node& pass : *passes) add_pass(table(pass, "a pass"), top);
    return std::move(description_);
  }

 private:
  toml::table parse() const {
    try {
      return toml::parse(user_code::read_file(description_.file));
    } catch (const toml::parse_error& error) {
      throw InputError(
          fmt::format("{}:{}: {}", description_.file, error.source().begin.line, error.description()));
    }
  }

  [[noreturn]] void fail(const toml::node& node, std::string_view problem) const {
    throw InputError(fmt::format("{}:{}: {}", description_.file, node.source().begin.line, problem));
  }

  void require_known(const toml::table& table, const Keys& keys) const {
    for (const auto& [key, node] : table) {
      if (std::ranges::find(keys, key.str()) == keys.end())
        fail(node, fmt::format("'{}' is not known here; there are {}", key.str(), fmt::join(keys, ", ")));
    }
  }

  const toml::table& table(const toml::node& node, std::string_view what) const {
    if (!node.is_table()) fail(node, fmt::format("{} must be a table", what));
    return *node.as_table();
  }

  std::vector<std::pair<std::string, const toml::node*>> entries(const toml::table& in,
                                                                 std::string_view key) const {
    return in.contains(key) ? in_written_order(table(*in.get(key), key)) : in_written_order({});
  }

  std::string text(const toml::node& node, std::string_view what) const {
    if (!node.is_string()) fail(node, fmt::format("{} must be text in quotes", what));
    return node.as_string()->get();
  }

  /// Empty if the key is absent.
  std::string text(const toml::table& in, std::string_view key) const {
    return in.contains(key) ? text(*in.get(key), key) : "";
  }

  std::string path(const toml::table& in, std::string_view key) const {
    const std::string relative = text(in, key);
    return relative.empty() ? ""
                            : (std::filesystem::path(description_.file).parent_path() / relative).string();
  }

  std::optional<Index> count(const toml::table& in, std::string_view key, Index least) const {
    if (!in.contains(key)) return {};
    const std::optional<Index> value = in[key].value_exact<Index>();
    if (!value || *value < least)
      fail(*in.get(key), fmt::format("{} must be a whole number, {} or more", key, least));
    return value;
  }

  std::optional<double> amount(const toml::table& in, std::string_view key) const {
    if (!in.contains(key)) return {};
    const std::optional<double> value = in[key].value<double>();
    if (!value || !(*value >= 0)) fail(*in.get(key), fmt::format("{} must be a number, 0 or more", key));
    return value;
  }

  /// Lists may be nested, as for an array of vectors.
  std::vector<double> numbers(const toml::node& node, std::string_view what) const {
    if (node.is_boolean()) return {node.as_boolean()->get() ? 1.0 : 0.0};
    if (const std::optional<double> value = node.value<double>()) return {*value};
    if (!node.is_array() || node.as_array()->empty())
      fail(node, fmt::format("{} must be a number or a list of them", what));
    std::vector<double> all;
    for (const toml::node& item : *node.as_array())
      std::ranges::copy(numbers(item, what), std::back_inserter(all));
    return all;
  }

  Tolerance tolerance_in(const toml::table& in) const {
    return {.atol = amount(in, "atol"), .rtol = amount(in, "rtol"), .ulps = count(in, "ulps", 0)};
  }

  void add_field(const std::string& name, const toml::table& in) {
    require_known(in, {"file", "size", "fill", "format", "filter", "wrap", "atol", "rtol", "ulps", "truth"});
    FieldDescription field{
        .name = name, .file = path(in, "file"), .tolerance = tolerance_in(in), .truth = path(in, "truth")};
    for (const std::string_view key : {"size", "format", "filter", "wrap"}) {
      const std::string word = text(in, key);
      try {
        if (!word.empty() && key == "size") field.size = size_from(word);
        if (!word.empty() && key != "size") field.set_sampling(word);
      } catch (const InputError& error) {
        fail(*in.get(key), error.what());
      }
    }
    if (const toml::node* const fill = in.get("fill")) {
      if (!field.file.empty()) fail(*fill, "a field starts from a file or from a fill, not from both");
      field.fill = numbers(*fill, "fill");
    }
    description_.fields.push_back(std::move(field));
  }

  std::string field_name(const toml::node& node) const {
    std::string name = text(node, "a field's name");
    if (std::ranges::find(description_.fields, name, &FieldDescription::name) == description_.fields.end())
      fail(node, fmt::format("there is no [fields.{}]", name));
    return name;
  }

  void add_pass(const toml::table& in, const toml::table& top) {
    require_known(in, {"shader", "vertex", "dialect", "kernel", "inputs", "out", "repeat", "once", "set"});
    if (text(in, "shader").empty()) fail(in, "a pass needs a shader");
    PassDescription pass{.shader = {.fragment = path(in, "shader"),
                                    .vertex = path(in, "vertex"),
                                    .dialect = text(in.contains("dialect") ? in : top, "dialect")},
                         .kernel = path(in, "kernel"),
                         .repeat = count(in, "repeat", 1).value_or(1),
                         .only_in_step_0 = in["once"].value_or(false)};
    if (in.contains("once") && !in["once"].is_boolean()) fail(*in.get("once"), "once must be true or false");
    for (const toml::table* const source : {&top, &in}) {
      for (const auto& [name, node] : entries(*source, "set"))
        pass.shader.values[name] = numbers(*node, name);
    }
    for (const auto& [sampler, node] : entries(in, "inputs")) pass.inputs[sampler] = field_name(*node);
    if (const toml::array* const several = in["out"].as_array()) {
      for (const toml::node& target : *several) pass.targets.push_back(field_name(target));
    } else if (in.contains("out")) {
      pass.targets = {field_name(*in.get("out"))};
    }
    description_.passes.push_back(std::move(pass));
  }

  Description description_;
};

}  // namespace

Description read_toml(const std::string& path) { return TomlReader(path).read(); }

}  // namespace gpuduel::app::duel
