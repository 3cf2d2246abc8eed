// NVIDIA's libraries are loaded when a peer is prepared, so the program builds and starts without them.
#pragma once

#include <dlfcn.h>

#include <string>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

namespace gpuduel::peer {

struct LoadedLibrary {
  /// Throws Unsupported if it is not installed.
  LoadedLibrary(const char* title, const std::string& file_name) : name(title) {
    for (const std::string& path : {file_name, "/usr/local/cuda/lib64/" + file_name}) {
      handle = dlopen(path.c_str(), RTLD_NOW);
      if (handle != nullptr) return;
    }
    throw Unsupported(
        fmt::format("{} was not found; install {}, or add its folder to LD_LIBRARY_PATH", file_name, name));
  }

  const char* name;
  void* handle = nullptr;
};

/// One that returns a status. Enumerations pass as int.
template <class... Parameters>
struct Function {
  Function(const LoadedLibrary& library, const char* symbol)
      : library_name(library.name),
        name(symbol),
        address(reinterpret_cast<int (*)(Parameters...)>(dlsym(library.handle, symbol))) {
    if (address == nullptr) throw Unsupported(fmt::format("this {} has no {}", library_name, name));
  }

  void operator()(Parameters... arguments) const {
    if (const int status = address(arguments...); status != 0)
      throw DeviceError(fmt::format("{}: {} failed with status {}", library_name, name, status));
  }

  const char* library_name;
  const char* name;
  int (*address)(Parameters...);
};

}  // namespace gpuduel::peer
