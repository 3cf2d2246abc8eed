// The labs' own installed files, and the helpers for files and folders that all of app/lab uses.
#pragma once

#include "user_code/folders.hpp"

namespace gpuduel::lab {

namespace fs = std::filesystem;

using user_code::Files;
using user_code::fingerprint;
using user_code::inside;
using user_code::installed;
using user_code::make_folder;
using user_code::moved_into;
using user_code::read_file;
using user_code::read_folder;
using user_code::ScratchFolder;
using user_code::write_folder;

// Paths for `installed`.
inline constexpr const char* stock_labs = "share/gpuduel/labs";
inline constexpr const char* kit = "share/gpuduel/lab-kit";
inline constexpr const char* worker_program = "libexec/gpuduel/lab-worker";

}  // namespace gpuduel::lab
