// The lines of one of a user's shaders, with the files that it includes.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/glsl_tokens.hpp"

namespace gpuduel::app::duel {

class StageText {
 public:
  /// Drops the comments. Each file that it reads is added to `sources`, as it was found.
  StageText(const std::filesystem::path& path, std::map<std::string, std::string>& sources);

  const std::string& path() const { return path_; }
  std::size_t size() const { return lines_.size(); }
  const std::string& line(std::size_t index) const { return lines_[index].text; }
  std::vector<gl::Token> tokens(std::size_t index) const { return gl::tokens_of(line(index), index); }

  /// Of all lines: directives too, and both branches of every #if.
  std::vector<gl::Token> all_tokens() const;

  void set_line(std::size_t index, std::string text) { lines_[index].text = std::move(text); }
  /// Puts the lines of another file first.
  void prepend(const StageText& other) {
    lines_.insert(lines_.begin(), other.lines_.begin(), other.lines_.end());
  }
  /// It counts as part of the last line.
  void append_to_end(std::string text);
  /// Text that is longer than the token moves the rest of its line.
  void replace(const gl::Token& token, std::string text);

  /// As in "wave.frag:3".
  std::string place(std::size_t index) const;
  [[noreturn]] void fail(std::size_t index, std::string_view problem) const;

  /// With marks by which the GL runtime names the user's own file and line in an error.
  std::string marked_text() const;

 private:
  struct Line {
    std::string file;
    int number;
    std::string text;
  };

  void append(const std::filesystem::path& path, std::map<std::string, std::string>& sources,
              std::vector<std::filesystem::path>& included);

  std::string path_;
  std::vector<Line> lines_;
};

bool mentions(const std::vector<gl::Token>& code, std::string_view name);

/// Whether this name is a variable, a parameter, a function or a macro of the code's own.
bool declares(const std::vector<gl::Token>& code, std::string_view name);

bool declares_function(const std::vector<gl::Token>& code, std::string_view name);

/// Whether the code reads a variable of this name, and nowhere declares one.
bool uses_undeclared(const std::vector<gl::Token>& code, std::string_view name);

}  // namespace gpuduel::app::duel
