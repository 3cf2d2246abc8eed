#include "commands/syntax.hpp"

#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <gpuduel/error.hpp>

namespace gpuduel::app {
namespace {

[[noreturn]] void ask_for_a_command(const CLI::App& parent) {
  std::vector<std::string> names;
  for (const CLI::App* command : parent.get_subcommands({})) names.push_back(command->get_name());
  throw InputError(fmt::format("name a command: {} (see --help)", fmt::join(names, ", ")));
}

}  // namespace

Syntax Syntax::command(const std::string& name, const std::string& help, Action action) const {
  CLI::App& command = *command_->add_subcommand(name, help);
  command.callback([chosen = chosen_, action = std::move(action)] { *chosen = action; });
  return {command, *chosen_};
}

Syntax Syntax::family(const std::string& name, const std::string& help) const {
  CLI::App& family = *command_->add_subcommand(name, help)->require_subcommand(0, 1);
  family.callback([&family] {
    if (family.get_subcommands().empty()) ask_for_a_command(family);
  });
  return {family, *chosen_};
}

Syntax Syntax::under(std::string heading) const {
  Syntax same = *this;
  same.heading_ = std::move(heading);
  return same;
}

void Syntax::word(const std::string& name, const std::string& help, std::string& word, Need need) const {
  command_->add_option(name, word, help)->type_name("")->required(need == Need::required);
}

void Syntax::words(const std::string& name, const std::string& help, std::vector<std::string>& words,
                   Need need) const {
  command_->add_option(name, words, help)->type_name("")->required(need == Need::required);
}

void Syntax::text(const OptionName& option, std::function<void(const std::string&)> take) const {
  const auto take_or_blame = [name = option.name, take = std::move(take)](const std::string& text) {
    try {
      take(text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", name, error.what()));
    }
  };
  command_->add_option_function<std::string>(option.name, take_or_blame, option.help)
      ->type_name(option.placeholder)
      ->required(option.need == Need::required)
      ->group(heading_);
}

void Syntax::text(const OptionName& option, std::string& text) const {
  this->text(option, [&text](const std::string& given) { text = given; });
}

void Syntax::list(const OptionName& option, std::vector<std::string>& items, char separator) const {
  command_->add_option(option.name, items, option.help)
      ->type_name(option.placeholder)
      ->allow_extra_args(false)
      ->delimiter(separator)
      ->required(option.need == Need::required)
      ->group(heading_);
}

void Syntax::flag(const std::string& name, const std::string& help, std::function<void()> set) const {
  command_->add_flag_callback(name, std::move(set), help)->group(heading_);
}

void Syntax::flag(const std::string& name, const std::string& help, bool& is_set) const {
  flag(name, help, [&is_set] { is_set = true; });
}

void Syntax::footer(const std::string& text) const { command_->footer(text); }

std::string Syntax::name() const { return command_->get_name(); }

int parse_and_run(const ProgramText& program, const std::vector<std::string>& arguments,
                  const std::function<void(const Syntax&)>& declare, Console& console) {
  CLI::App root(program.summary, program.name);
  root.set_version_flag("--version", program.version);
  root.require_subcommand(0, 1);
  root.get_formatter()->column_width(32);
  Action chosen;
  declare(Syntax(root, chosen));
  root.footer(program.footer);  // Last, or the commands would inherit it.
  try {
    std::vector<std::string> reversed(arguments.rbegin(), arguments.rend());
    root.parse(reversed);
  } catch (const CLI::Success& help_or_version) {
    std::ostringstream text;
    root.exit(help_or_version, text, text);
    console.print(text.str());
    return fine;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see --help)", error.what()));
  }
  if (!chosen) ask_for_a_command(root);
  return chosen(console);
}

}  // namespace gpuduel::app
