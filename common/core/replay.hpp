// Commands that reproduce a comparison.
#pragma once

#include <string>
#include <vector>

#include <gpuduel/contract.hpp>

namespace gpuduel {

std::vector<std::string> arguments_of(const Settings& options);
/// Spells out every option, so that no preset can fill one in.
std::vector<std::string> arguments_of(const Algorithm& algorithm, const Case& generated);

/// Quoted for a POSIX shell. A word with control codes gets the form $'\033', which bash and zsh know.
std::string shell_command(const std::vector<std::string>& words);

std::string replay_command(const std::string& program, const std::string& algorithm,
                           const std::vector<std::string>& arguments, const std::string& variant);

}  // namespace gpuduel
