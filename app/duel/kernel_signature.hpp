// Finding a kernel, and the names of its parameters, in the text of its file. Their types are left to the
// compiler.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuduel::app::duel {

struct KernelParameter {
  /// Empty if it has none.
  std::string name;
  /// As in "wave.cu:3".
  std::string place;
};

struct KernelSignature {
  std::string file;
  std::string text;
  /// As C++ would name it, perhaps with a namespace or template arguments.
  std::string name;
  /// Otherwise it is a host function, which launches kernels itself.
  bool is_global = true;
  std::vector<KernelParameter> parameters;

  /// Such as "the kernel wave in wave.cu".
  std::string label() const;
};

/// `kernel` is FILE.cu or FILE.cu:NAME. Throws InputError.
KernelSignature read_signature(const std::string& kernel);

/// Whether `name` is a word of this C++ or GLSL, outside its comments.
bool mentions(std::string_view source, std::string_view name);

}  // namespace gpuduel::app::duel
