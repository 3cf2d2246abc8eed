// Keeps note of which of the user's code is running, so that a crash or a hang can be laid to it.
#pragma once

#include <filesystem>
#include <string>

#include <gpuduel/array.hpp>

namespace gpuduel::app::duel {

/// Maps `file`, as worker_files.hpp describes it. Throws DeviceError.
void keep_activity_in(const std::filesystem::path& file);

/// From now on the process ends if the user's code runs for this long with no call of the functions below.
void limit_activity(double seconds);

/// A device may still be at earlier work, so this holds until the next call.
void begin_activity(const std::string& code, Index step);
void end_activity();

}  // namespace gpuduel::app::duel
