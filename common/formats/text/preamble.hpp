// What stands above the first row of data: titles, a header and its units.
#pragma once

#include "formats/text/columns.hpp"
#include "formats/text/sample.hpp"

namespace gpuduel::formats {

std::vector<std::string> names_in(const Record& header);

/// Whether the first row names the columns although it holds numbers: only it has them in quotes, or it
/// numbers them after an empty corner, as the ",0,1,2" of pandas does.
bool has_header_of_numbers(const Sample& sample);

/// Whether a line above `first`, or a comment there, names the columns.
bool has_names_above(const Sample& sample, Sample::Row first, const Source& source);

/// The names of the columns, if any, and not yet their count. Says which other lines are passed over.
Columns read_preamble(const Sample& sample, Sample::Row first, const Source& source);

}  // namespace gpuduel::formats
