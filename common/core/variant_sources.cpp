#include "core/variant_sources.hpp"

#include <algorithm>

namespace gpuduel {
namespace {

/// Each stretch of `text` that follows `opening` and ends, within its line, at `closing`.
std::vector<std::string> enclosed_in(std::string_view text, std::string_view opening,
                                     std::string_view closing) {
  std::vector<std::string> stretches;
  for (std::size_t start = text.find(opening); start != std::string_view::npos; start = text.find(opening)) {
    text.remove_prefix(start + opening.size());
    const std::size_t end = text.substr(0, text.find('\n')).find(closing);
    if (end == std::string_view::npos) continue;
    stretches.emplace_back(text.substr(0, end));
    text.remove_prefix(end + closing.size());
  }
  return stretches;
}

/// The paths that `path` may mean by what it names. `backend` is the folder that its includes start from.
std::vector<std::string> paths_named_by(const std::string& path, std::string_view text,
                                        const std::string& backend) {
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  const std::string stem = path.substr(0, path.rfind('.'));
  const std::string ending = path.substr(stem.size());
  std::vector<std::string> paths;
  if (ending == ".hpp") paths.push_back(stem + ".cpp");
  if (ending == ".cuh") paths.push_back(stem + ".cu");
  for (const std::string& name : enclosed_in(text, "\"", "\"")) {
    if (name.find('/') == std::string::npos) continue;
    paths.insert(paths.end(), {"shaders/" + name, backend + name, "common/" + name});
  }
  for (const std::string& name : enclosed_in(text, "\nVariant ", "();"))
    paths.push_back(std::string(folder).append(name).append(ending));
  return paths;
}

}  // namespace

std::vector<std::string> sources_from(const Registry& registry, const std::string& file) {
  if (registry.source(file) == nullptr) return {};
  const std::string backend = file.substr(0, file.find('/') + 1);
  std::vector<std::string> sources{file};
  for (std::size_t next = 0; next < sources.size(); ++next) {
    for (std::string& path : paths_named_by(sources[next], *registry.source(sources[next]), backend)) {
      if (registry.source(path) != nullptr && std::ranges::find(sources, path) == sources.end())
        sources.push_back(std::move(path));
    }
  }
  const auto device_code = std::ranges::find_if(sources, [&](const std::string& path) {
    return path.ends_with(".frag") || path.ends_with(".vert") || path.ends_with(".geom") ||
           registry.source(path)->find("__global__") != std::string::npos;
  });
  if (device_code != sources.end()) std::rotate(sources.begin(), device_code, device_code + 1);
  return sources;
}

void add_from_file(Registry& registry, const std::string& file, std::vector<Variant> variants) {
  const std::vector<std::string> sources = sources_from(registry, file);
  for (Variant& variant : variants) {
    variant.sources = sources;
    registry.add(std::move(variant));
  }
}

void add_from_file(Registry& registry, const std::string& file, Variant variant) {
  add_from_file(registry, file, std::vector{std::move(variant)});
}

}  // namespace gpuduel
