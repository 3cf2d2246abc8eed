#pragma once

#include <string>

#include <gpuduel/results.hpp>

namespace gpuduel::app {

/// The tuned variants side by side, what makes up each speed-up, and from what size on the GPU pays.
std::string summary_text(const Results& results);

/// The part of it that gives the speed-ups with what is behind them, or why there are none.
std::string speed_ups_text(const Results& results);

}  // namespace gpuduel::app
