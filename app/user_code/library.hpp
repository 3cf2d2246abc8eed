// Loading what `compile` has built. Whatever the library leaves undefined, the loading program must export.
#pragma once

#include <string>

namespace gpuduel::user_code {

/// The library stays loaded. Throws InputError if it calls a function that nothing defines, and DeviceError
/// if it cannot be loaded or lacks `name`.
void* load_symbol(const std::string& library, const char* name);

template <class Function>
Function* load_function(const std::string& library, const char* name) {
  return reinterpret_cast<Function*>(load_symbol(library, name));
}

}  // namespace gpuduel::user_code
