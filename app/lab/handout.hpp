// What a student is given: the lab's text and code, filled in with this term's options.
#pragma once

#include "lab/description.hpp"

namespace gpuduel::lab {

/// Where a student's folder keeps the lab that checks it, and what the checker has built and remembered.
inline constexpr const char* lab_subfolder = "lab";
inline constexpr const char* cache_subfolder = ".gpuduel";

/// The student's files as `starter/` or `solution/` has them. Throws InputError if one is absent.
Files stock_work(const Registry& registry, const Lab& lab, const std::string& folder);

/// A whole student's folder. Its copy of the lab has no solution and no hidden tests.
Files student_folder(const Registry& registry, const Lab& lab, bool is_solved);

/// A small, whole lab for an instructor to change. It takes `name` if a lab may be called so.
Files new_lab(const std::string& name);

/// Writes nothing, and throws InputError, if that would change a file that is there.
void start_folder(const fs::path& folder, const Files& files);

/// For a part such as "heat/gl", or a test such as "heat/gl/edges", the gentlest first.
std::vector<std::string> hints_for(const Registry& registry, const Lab& lab, const std::string& part);

}  // namespace gpuduel::lab
