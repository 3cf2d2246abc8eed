// What a program wants of the CUDA Toolkit that the simulator does not have. `text` is the preprocessor's
// output, and `messages` are the compiler's.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuduel::user_code {

// Each gives one line, "FILE:LINE: the simulator lacks X", or nothing.

/// For one of the toolkit's headers, whether the preprocessor missed it or found an installed one.
std::optional<std::string> lacking_header(std::string_view text, std::string_view messages);

/// If the first error is about inline PTX, or about an undeclared name that looks like CUDA's.
std::optional<std::string> lacking_name(std::string_view messages);

bool includes_thrust(std::string_view text, std::string_view messages);

/// With these, the preprocessor finds an installed Thrust and picks its host back end.
std::vector<std::string> thrust_options();

}  // namespace gpuduel::user_code
