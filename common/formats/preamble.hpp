// What stands above the first row of data: titles, a header and its units.
#pragma once

#include "formats/columns.hpp"
#include "formats/sample.hpp"

namespace gpuduel::formats {

std::vector<std::string> names_in(const Record& header);

/// The names of the columns, if any, and not yet their count. Says which other lines are passed over.
Columns read_preamble(const Sample& sample, Sample::Row first, const Source& source);

}  // namespace gpuduel::formats
