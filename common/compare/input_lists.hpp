// Lists of sizes and of option values, unrolled into single inputs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gpuduel/contract.hpp>
#include <gpuduel/input_request.hpp>

namespace gpuduel {

/// From "auto", or from sizes and ranges such as "100,2^10..2^20:4". Throws InputError.
std::vector<std::string> list_sizes(const std::string& text, const Presets& presets);

/// Every combination of the listed values, with the size changing fastest. Throws InputError.
std::vector<InputRequest> unroll(const Algorithm& algorithm, const InputRequest& request,
                                 const std::optional<std::string>& sizes);

}  // namespace gpuduel
