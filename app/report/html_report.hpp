#pragma once

#include <string>
#include <vector>

#include "report/outline.hpp"

namespace gpuduel::app {

/// One page that needs no script and no other file. `files` names each of `all`, or is empty.
std::string html_report(const std::vector<Results>& all, const std::vector<std::string>& files = {},
                        const report::View& view = {});

}  // namespace gpuduel::app
