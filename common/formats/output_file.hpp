#pragma once

#include <string>
#include <string_view>

namespace gpuduel {

/// Throws InputError unless write_file could create this file. Leaves nothing behind, so it can be called
/// before a long run.
void require_writable(const std::string& path);

/// Like require_writable, and the path must end in a format that write_array knows.
void require_array_path(const std::string& path);

/// False for a pipe, a terminal or a standard stream, where a second write would add to the first.
bool is_replaceable(const std::string& path);

bool is_standard_output(const std::string& path);

/// The file appears whole or not at all. Throws InputError.
void write_file(const std::string& path, std::string_view content);

}  // namespace gpuduel
