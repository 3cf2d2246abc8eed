// What `diff` prints.
#pragma once

#include <string>
#include <vector>

#include "results/changes.hpp"

namespace gpuduel::app {

/// A row for each change. The worst comes last, where a log is read first.
std::string changes_text(const std::vector<Change>& changes);

std::string changes_json(const std::vector<Change>& changes, double threshold);

}  // namespace gpuduel::app
