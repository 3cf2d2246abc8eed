#pragma once

#include <map>
#include <string>

namespace gpuduel::app::report {

using StyleSheets = std::map<std::string, std::string>;

/// The text of report.css, by that name. The build embeds it.
const StyleSheets& style_sheets();

}  // namespace gpuduel::app::report
