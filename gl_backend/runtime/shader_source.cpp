#include "runtime/shader_source.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

#include <fmt/format.h>

#include <gpuduel/option.hpp>

#include "core/words.hpp"
#include "formats/text/ascii.hpp"
#include "runtime/rough_arithmetic.hpp"

namespace gpuduel::gl {
namespace {

const std::string& text_of(const std::string& path, const ShaderFiles& files) {
  for (const ShaderFiles* table : {&files, &builtin_shaders()}) {
    if (const auto found = table->find(path); found != table->end()) return found->second;
  }
  throw DeviceError(fmt::format("there is no shader file '{}'", path));
}

std::optional<std::string> included_path(std::string_view line) {
  constexpr std::string_view directive = "#include \"";
  if (!line.starts_with(directive)) return {};
  line.remove_prefix(directive.size());
  return std::string(line.substr(0, line.find('"')));
}

struct FilePosition {
  std::string file;
  int lines_before = 0;
};

std::optional<FilePosition> claimed_position(std::string_view line) {
  if (formats::take_until(line, ' ') != "#line") return {};
  const std::optional<Index> number = formats::parse_count(formats::take_until(line, ' '));
  if (!number || line.size() < 2 || !line.starts_with('"') || !line.ends_with('"')) return {};
  return FilePosition{std::string(line.substr(1, line.size() - 2)), static_cast<int>(*number - 1)};
}

struct Complaint {
  std::size_t line;
  std::string text;
};

/// Mesa writes "0:12(5): error...", NVIDIA "0(12) : error..." and others "ERROR: 0:12: ...".
std::optional<Complaint> parse_complaint(const std::string& message) {
  // NVIDIA gives an unexpected end no line.
  if (message.starts_with("(0) :") && message.find("<EOF>") != std::string::npos)
    return Complaint{.line = SIZE_MAX, .text = message.substr(message.find(':') + 1)};
  for (const std::string_view opening : {"0:", "0(", "ERROR: 0:", "WARNING: 0:"}) {
    if (!message.starts_with(opening)) continue;
    const std::size_t digits_end = message.find_first_not_of("0123456789", opening.size());
    const std::size_t colon = message.find(':', digits_end);
    if (digits_end == opening.size() || colon == std::string::npos) continue;
    return Complaint{.line = std::stoul(message.substr(opening.size())), .text = message.substr(colon + 1)};
  }
  return {};
}

}  // namespace

ShaderSource::ShaderSource(const std::string& path, const Defines& defines, const ShaderFiles& files)
    : path_(path) {
  append_file(path, defines, files);
  if (const std::optional<int> error = chosen_roughness()) roughen(*error);
  for (const Line& line : lines_) text_ += line.text + '\n';
}

void ShaderSource::append_file(const std::string& path, const Defines& defines, const ShaderFiles& files) {
  if (!included_.insert(path).second) return;
  FilePosition position{path};
  for (const std::string& line : split(text_of(path, files), '\n')) {
    const int number = ++position.lines_before;
    if (const std::optional<FilePosition> claimed = claimed_position(line)) {
      position = *claimed;
      continue;
    }
    if (const std::optional<std::string> included = included_path(line)) {
      append_file(*included, {}, files);
      continue;
    }
    lines_.push_back({position.file, number, line});
    if (!line.starts_with("#version")) continue;
    for (const auto& [name, value] : defines)
      lines_.push_back({path, number, fmt::format("#define {} {}", name, value)});
  }
}

void ShaderSource::roughen(int error) {
  const auto version =
      std::ranges::find_if(lines_, [](const Line& line) { return line.text.starts_with("#version 4"); });
  if (version == lines_.end()) return;
  bool is_changed = false;
  for (Line& line : lines_) {
    std::string rough = with_rough_arithmetic(line.text);
    is_changed = is_changed || rough != line.text;
    line.text = std::move(rough);
  }
  if (!is_changed) return;

  const std::vector<Line> rest(version + 1, lines_.end());
  lines_.erase(version + 1, lines_.end());
  lines_.push_back({path_, lines_.back().number, fmt::format("#define ROUGHNESS ({}.0)", error)});
  append_file("runtime/rough.glsl", {}, builtin_shaders());
  lines_.insert(lines_.end(), rest.begin(), rest.end());
}

ShaderSource ShaderSource::with_text(std::string text) const {
  ShaderSource other = *this;
  other.text_ = std::move(text);
  return other;
}

std::string ShaderSource::place(std::size_t line) const {
  const Line& found = lines_.at(std::min(line, lines_.size() - 1));
  return fmt::format("{}:{}", found.file, found.number);
}

std::string ShaderSource::explain(std::string_view log) const {
  std::string explained;
  for (const std::string& message : split(log, '\n')) {
    const std::optional<Complaint> complaint = parse_complaint(message);
    if (complaint && complaint->line >= 1 && !lines_.empty()) {
      // An unexpected end is reported after the last line.
      const Line& line = lines_[std::min(complaint->line, lines_.size()) - 1];
      explained += fmt::format("\n{}:{}:{}\n{:5} | {}", line.file, line.number, complaint->text, line.number,
                               line.text);
    } else if (!message.empty()) {
      explained += '\n' + message;
    }
  }
  return explained;
}

}  // namespace gpuduel::gl
