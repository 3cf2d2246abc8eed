// Picking a lab's files out of whatever a student handed in.
#pragma once

#include "lab/description.hpp"

namespace gpuduel::lab {

struct Submission {
  /// Only files that the lab names. Some may be absent.
  Files work;
  /// For the student: files that were not found, or not where they belong.
  std::string remarks;
};

/// A file may lie a few folders down, as after unpacking a zip. Links are not followed.
Submission collect(const Lab& lab, const fs::path& folder);

}  // namespace gpuduel::lab
