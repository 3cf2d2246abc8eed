// Text that would pass for a table of one row or of none.
#pragma once

#include <string_view>

#include "formats/source.hpp"
#include "formats/text/records.hpp"

namespace gpuduel::formats {

/// Fails for text that stands in brackets as a whole.
void refuse_json(std::string_view text, const Source& source);

/// Fails if a file's only line is a statement or a tag. Units, as in "mass (kg)" or "t [s]", are no code.
void refuse_code(const Record& line, const Source& source);

}  // namespace gpuduel::formats
