// The steps of a log-step scan, on either backend: along the rows, and for a grid then down the columns.
#pragma once

#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel {

/// Each cell takes in the one that lies this far to the left and up.
struct DoublingStep {
  Index left = 0;
  Index up = 0;
  /// Steps write to the result and to a spare array in turn, and the last to the result.
  bool writes_result = false;
};

/// At least one, so that even a single cell is copied.
inline std::vector<DoublingStep> doubling_steps(Index height, Index width) {
  std::vector<DoublingStep> steps{{.left = 1}};
  for (Index left = 2; left < width; left *= 2) steps.push_back({.left = left});
  for (Index up = 1; up < height; up *= 2) steps.push_back({.up = up});
  for (Index step = std::ssize(steps) - 1; step >= 0; step -= 2) steps[step].writes_result = true;
  return steps;
}

}  // namespace gpuduel
