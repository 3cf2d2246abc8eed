#include "user_code/library.hpp"

#include <cxxabi.h>
#include <dlfcn.h>

#include <cstdlib>
#include <memory>
#include <string_view>

#include <gpuduel/error.hpp>

namespace gpuduel::user_code {
namespace {

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

}  // namespace

void* load_symbol(const std::string& library, const char* name) {
  void* const loaded = dlopen(library.c_str(), RTLD_NOW);
  if (void* const symbol = loaded == nullptr ? nullptr : dlsym(loaded, name)) return symbol;

  constexpr std::string_view undefined = "undefined symbol: ";
  const std::string error = dlerror();
  if (const std::size_t found = error.find(undefined); loaded == nullptr && found != std::string::npos) {
    throw InputError(demangled(error.substr(found + undefined.size())) +
                     " is declared and used, but never defined");
  }
  throw DeviceError(loaded == nullptr ? error : std::string("there is no function called ") + name);
}

}  // namespace gpuduel::user_code
