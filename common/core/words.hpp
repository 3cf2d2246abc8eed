// Splitting and looking up words, for the project's own code.
#pragma once

#include <gpuduel/option.hpp>

namespace gpuduel {

using detail::position_of;
using detail::split;

}  // namespace gpuduel
