// The files that a student's work includes, beyond those that the lab names.
#pragma once

#include <functional>
#include <optional>

#include "lab/files.hpp"

namespace gpuduel::lab {

/// The text of `header`, a path from the folder of the lab's file `root`, which leads to it. Nothing if the
/// student has no such file, as for a header of the system's.
using HeaderReader =
    std::function<std::optional<std::string>(const std::string& root, const std::string& header)>;

/// Follows each `#include "..."` that does not lead out of the work's folder, for at most 32 files.
Files with_own_headers(Files work, const HeaderReader& read);

}  // namespace gpuduel::lab
