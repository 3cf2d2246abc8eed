#include "lab/own_headers.hpp"

#include <vector>

#include "formats/text/ascii.hpp"

namespace gpuduel::lab {
namespace {

constexpr std::size_t most_headers = 32;

std::vector<std::string> quoted_includes(std::string_view text) {
  using formats::take_until;
  using formats::trimmed;
  std::vector<std::string> names;
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    const bool is_comment = take_until(line, '#').find("//") != std::string_view::npos;
    if (!is_comment && trimmed(take_until(line, '"')) == "include") names.emplace_back(take_until(line, '"'));
  }
  return names;
}

}  // namespace

Files with_own_headers(Files work, const HeaderReader& read) {
  struct Source {
    std::string name;
    std::string root;
  };
  std::vector<Source> unsearched;
  for (const auto& [name, text] : work) unsearched.push_back({name, name});
  const std::size_t most_files = work.size() + most_headers;
  while (!unsearched.empty()) {
    const Source source = unsearched.back();
    unsearched.pop_back();
    for (const std::string& included : quoted_includes(work.at(source.name))) {
      const fs::path header = (fs::path(source.name).parent_path() / included).lexically_normal();
      const bool is_inside = header.is_relative() && !header.string().starts_with('.');
      if (!is_inside || !header.has_filename() || work.contains(header) || work.size() == most_files)
        continue;
      if (std::optional<std::string> text = read(source.root, header)) {
        work[header] = std::move(*text);
        unsearched.push_back({header, source.root});
      }
    }
  }
  return work;
}

}  // namespace gpuduel::lab
