#pragma once

#include <functional>

#include <gpuduel/results.hpp>
#include "commands/compare_request.hpp"

namespace gpuduel::app {

/// Runs every comparison that the request asks for, and prints each as it ends. `keep` sees the results after
/// each.
Results play_tournament(const Registry& registry, const CompareRequest& request, Console& console,
                        const std::function<void(const Results&)>& keep);

}  // namespace gpuduel::app
