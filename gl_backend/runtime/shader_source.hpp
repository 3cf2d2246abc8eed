#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <gpuduel/gl/workspace.hpp>

namespace gpuduel::gl {

/// A shader with its defines and includes filled in, which remembers where each line came from. After
/// `#line 7 "name"`, that is line 7 of that file.
class ShaderSource {
 public:
  ShaderSource(const std::string& path, const Defines& defines, const ShaderFiles& files);

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }

  /// With another text, in which a driver must give each of these lines the same number.
  ShaderSource with_text(std::string text) const;

  /// Rewrites a driver's log to name files and their own lines, and shows each of those lines.
  std::string explain(std::string_view log) const;

  /// As in "heat/step.frag:3", for a line of text() counted from 0.
  std::string place(std::size_t line) const;

 private:
  struct Line {
    std::string file;
    int number;
    std::string text;
  };

  void append_file(const std::string& path, const Defines& defines, const ShaderFiles& files);
  /// A shader stays as it is if it has no root or quotient, or is older than GLSL 4 and so has no doubles.
  void roughen(int error);

  std::string path_;
  std::vector<Line> lines_;
  std::set<std::string> included_;
  std::string text_;
};

}  // namespace gpuduel::gl
