// Knowing a file by its name, after a student, a browser or a course system has changed it.
#pragma once

#include <vector>

#include "lab/files.hpp"

namespace gpuduel::lab {

/// In any case, and also with ".txt" after it.
bool has_ending_of(const fs::path& file, const fs::path& name);

/// Which of `names` the file stands for, if any: the longest whose words its own name has, with that ending.
/// So "Heat (1).cu", "my_heat-2.cu" and "heat.cu.txt" stand for "heat.cu", and "reheat.cu" does not.
std::string name_meant_by(const fs::path& file, const std::vector<std::string>& names);

/// Stricter: only the case may differ, and what is added to tell copies apart, as in "common-1.cuh".
bool is_copy_of(const fs::path& file, const fs::path& name);

}  // namespace gpuduel::lab
