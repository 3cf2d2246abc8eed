// How a command declares its words and options. It keeps CLI11, which is slow to compile, in one file.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "terminal/console.hpp"

namespace CLI {
class App;
}

namespace gpuduel::app {

/// Returns the exit code.
using Action = std::function<int(Console&)>;

enum class Need { optional, required };

struct OptionName {
  /// Such as "-o,--output".
  std::string name;
  std::string placeholder;
  std::string help;
  Need need = Need::optional;
};

/// A handle on the program or on one of its commands. What it fills in must outlive the parsing.
class Syntax {
 public:
  Syntax(CLI::App& command, Action& chosen) : command_(&command), chosen_(&chosen) {}

  Syntax command(const std::string& name, const std::string& help, Action action) const;
  /// A command that only holds further commands.
  Syntax family(const std::string& name, const std::string& help) const;
  /// The same command, with later options under this heading in its help.
  Syntax under(std::string heading) const;

  void word(const std::string& name, const std::string& help, std::string& word, Need need) const;
  void words(const std::string& name, const std::string& help, std::vector<std::string>& words,
             Need need) const;

  /// `take` may throw InputError, which then names the option.
  void text(const OptionName& option, std::function<void(const std::string&)> take) const;
  void text(const OptionName& option, std::string& text) const;
  /// May be repeated. With a `separator`, each use may hold several.
  void list(const OptionName& option, std::vector<std::string>& items, char separator = '\0') const;
  void flag(const std::string& name, const std::string& help, std::function<void()> set) const;
  void flag(const std::string& name, const std::string& help, bool& is_set) const;

  void footer(const std::string& text) const;
  std::string name() const;

 private:
  CLI::App* command_;
  Action* chosen_;
  std::string heading_ = "Options";
};

struct ProgramText {
  std::string name;
  std::string summary;
  std::string version;
  std::string footer;
};

/// Parses `arguments` by what `declare` says, and carries out the command or prints the help.
/// Throws InputError for bad usage.
int parse_and_run(const ProgramText& program, const std::vector<std::string>& arguments,
                  const std::function<void(const Syntax&)>& declare, Console& console);

}  // namespace gpuduel::app
