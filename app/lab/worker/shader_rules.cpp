// A driver refuses image stores, atomics and storage buffers in GLSL 4.10 by itself, unless a shader asks for
// another version or an extension. So only the directives need looking at.
#include <algorithm>
#include <set>

#include "core/words.hpp"
#include "lab/worker/worker.hpp"

namespace gpuduel::lab {
namespace {

/// The text as the preprocessor reads it: no comments, spaces or continued lines. With each letter, its line.
struct Squeezed {
  std::string text;
  std::vector<int> lines;
};

Squeezed squeeze(std::string_view source) {
  Squeezed squeezed;
  std::string_view comment_end;
  int line = 1;
  while (!source.empty()) {
    std::size_t taken = 1;
    if (source.starts_with("\\\n")) {
      taken = 2;
    } else if (comment_end == "*/" && source.starts_with("*/")) {
      comment_end = {};
      taken = 2;
    } else if (comment_end.empty() && (source.starts_with("/*") || source.starts_with("//"))) {
      comment_end = source[1] == '*' ? "*/" : "\n";
      taken = 2;
    } else {
      if (comment_end == source.substr(0, 1)) comment_end = {};
      if (comment_end.empty() && std::string_view(" \t\v\f").find(source[0]) == std::string_view::npos) {
        squeezed.text += source[0];
        squeezed.lines.push_back(line);
      }
    }
    if (source[taken - 1] == '\n') ++line;
    source.remove_prefix(taken);
  }
  return squeezed;
}

[[noreturn]] void refuse(const std::string& name, int line, const std::string& problem) {
  throw SourceProblem(name + ":" + std::to_string(line) + ": " + problem);
}

void require_plain_file(const std::string& name, const Files& shaders, std::set<std::string>& seen) {
  if (!seen.insert(name).second) return;
  const std::string& source = shaders.at(name);
  const Squeezed squeezed = squeeze(source);
  if (const std::size_t found = squeezed.text.find("#extension"); found != std::string::npos) {
    refuse(name, squeezed.lines[found],
           "extensions are not allowed. A fragment shader of OpenGL 4.1 reads textures and writes its own "
           "texel.");
  }

  // The runtime would also find the product's own shaders, which solve the labs. Only its exact
  // roots and quotients are for students too.
  constexpr std::string_view directive = "#include \"";
  int number = 0;
  for (const std::string& line : split(source, '\n')) {
    ++number;
    if (!line.starts_with(directive)) continue;
    const std::string included = split(line.substr(directive.size()) + '"', '"').front();
    if (included == "common/exact.glsl" && !shaders.contains(included)) continue;
    if (!shaders.contains(included))
      refuse(name, number, "'" + included + "' is not one of this lab's files.");
    require_plain_file(included, shaders, seen);
  }
}

}  // namespace

void require_plain_shader(const std::string& name, const Files& shaders) {
  const auto found = shaders.find(name);
  if (found == shaders.end()) throw SourceProblem(name + " is missing.");
  const Squeezed squeezed = squeeze(found->second);
  const std::size_t first = squeezed.text.find_first_not_of('\n');
  if (first == std::string::npos || !squeezed.text.substr(first).starts_with("#version410core\n")) {
    refuse(name, first == std::string::npos ? 1 : squeezed.lines[first],
           "a shader must begin with `#version 410 core`. Later versions have compute features.");
  }
  std::set<std::string> seen;
  require_plain_file(name, shaders, seen);
}

}  // namespace gpuduel::lab
