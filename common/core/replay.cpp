#include "core/replay.hpp"

#include <fmt/format.h>

#include "core/printable.hpp"

namespace gpuduel {
namespace {

std::string quote(const std::string& word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=_^";
  if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) return word;
  if (printable(word) != word) {
    // Spelled in octal, so that the command can be shown and still names the same file.
    std::string spelled = "$'";
    for (const char letter : word) {
      spelled += plain.find(letter) != std::string_view::npos
                     ? std::string(1, letter)
                     : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    }
    return spelled + "'";
  }
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

std::vector<std::string> arguments_of(const Settings& options) {
  std::vector<std::string> words;
  for (const auto& [name, value] : options) {
    words.push_back("--" + name);
    if (value != "true") words.push_back(value);
  }
  return words;
}

std::vector<std::string> arguments_of(const Algorithm& algorithm, const Case& generated) {
  Settings all = algorithm.settings_of(algorithm.input_with(generated.options));
  all["size"] = generated.size;
  all["seed"] = std::to_string(generated.seed);
  all["pattern"] = generated.pattern.empty() ? algorithm.patterns.front() : generated.pattern;
  if (algorithm.takes_types()) all["type"] = name_of(generated.type);
  return arguments_of(all);
}

std::string shell_command(const std::vector<std::string>& words) {
  std::string command;
  for (const std::string& word : words) command += (command.empty() ? "" : " ") + quote(word);
  return command;
}

std::string replay_command(const std::string& program, const std::string& algorithm,
                           const std::vector<std::string>& arguments, const std::string& variant) {
  std::vector<std::string> words{program, "compare", algorithm};
  words.insert(words.end(), arguments.begin(), arguments.end());
  words.insert(words.end(), {"--on", variant});
  return shell_command(words);
}

}  // namespace gpuduel
