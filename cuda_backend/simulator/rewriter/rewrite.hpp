#pragma once

#include <string>
#include <string_view>

namespace gpuduel::simulator {

/// Turns `<<< >>>` and `extern __shared__` into C++ for the simulator's cuda_runtime.h, and has `__shared__`
/// variables poisoned. Every line keeps its number, and a `#line` in front gives the file its name back.
/// `source` may be the preprocessor's output, and the launches in included headers are then rewritten too.
/// Throws InputError, with the file and line, for a launch that it cannot read.
std::string rewrite_cuda(std::string_view source, std::string_view file_name);

}  // namespace gpuduel::simulator
