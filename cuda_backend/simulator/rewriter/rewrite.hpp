#pragma once

#include <string>
#include <string_view>

namespace gpuduel::simulator {

/// Turns `<<< >>>`, `__shared__` and the other qualifiers into C++ for the simulator's cuda_runtime.h.
/// Every line keeps its number, and a `#line` in front gives the file its name back.
/// `source` may be the preprocessor's output, and the launches in included headers are then rewritten too.
/// Throws InputError, with the file and line, for a launch that it cannot read or a shared initialiser.
std::string rewrite_cuda(std::string_view source, std::string_view file_name);

}  // namespace gpuduel::simulator
