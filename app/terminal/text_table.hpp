#pragma once

#include <string>
#include <vector>

namespace gpuduel::app {

using Row = std::vector<std::string>;

/// Lines up the rows, two spaces in. The first `left_aligned` columns are text and the rest numbers.
std::string lay_out(const std::vector<Row>& rows, std::size_t left_aligned);

}  // namespace gpuduel::app
