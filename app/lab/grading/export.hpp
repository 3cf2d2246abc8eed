// `lab export`: zip files for students and for Gradescope.
#pragma once

#include "lab/description.hpp"

namespace gpuduel::lab {

/// What `lab start` writes, in a folder with the lab's name. `counts` has the file of the solution's counts,
/// if any.
Files student_package(const Registry& registry, const Lab& lab, const Files& counts);

/// The lab, a secret seed, and this program with all that it needs to grade.
Files gradescope_package(const Lab& lab, const Files& counts, std::uint64_t seed);

/// The file appears whole or not at all.
void write_zip(const std::string& path, const Files& files);

}  // namespace gpuduel::lab
