#pragma once

#include <string_view>

#include <gpuduel/error.hpp>

#include "formats/source.hpp"

namespace gpuduel::formats {

/// In place of Source::fail, for a problem that ends by advising --columns. Not every file takes that option.
class ColumnChoiceError : public InputError {
 public:
  ColumnChoiceError(const Source& source, std::string_view problem);
  ColumnChoiceError(const Source& source, Index line, std::string_view problem);
};

}  // namespace gpuduel::formats
