#include "user_code/toolkit.hpp"

#include <fnmatch.h>

#include <algorithm>

#include <fmt/format.h>

#include "core/words.hpp"
#include "cuda_backend/simulator/rewriter/line_markers.hpp"
#include "user_code/compiler.hpp"

namespace gpuduel::user_code {
namespace {

// Lists of shell patterns.
constexpr std::string_view toolkit_headers =
    "cuda.h cuda[A-Z]*.h cuda_runtime*.h cuda_fp*.h* cuda_bf16.h* cuda_*_interop.h cuda_*_api.h "
    "cuda_awbarrier*.h "
    "cuda_occupancy.h cuda_pipeline*.h cuda_texture_types.h cuda_surface_types.h cuda/* cub/* thrust/* crt/* "
    "nv/* "
    "cooperative_groups* cuComplex.h cublas*.h cudnn*.h cufft*.h cufile.h cupti*.h curand*.h cusolver*.h "
    "cusparse*.h cutensor*.h nccl.h npp*.h nvblas.h nvfunctional nvjpeg.h nvJitLink.h nvml.h nvrtc.h "
    "nvToolsExt*.h "
    "nvtx3/* nvvm.h mma.h builtin_types.h channel_descriptor.h common_functions.h device_*functions.h "
    "device_launch_parameters.h device_types.h driver_functions.h driver_types.h host_config.h "
    "host_defines.h "
    "library_types.h math_constants.h math_functions.h sm_[0-9]*.h surface_*functions.h surface_types.h "
    "texture_*functions.h texture_types.h vector_functions.h vector_types.h";
constexpr std::string_view cuda_names =
    "cuda[A-Z]* cu[A-Z]* CU[a-z]* CUDA_* CUDART_* cublas* cufft* curand* nvcuda cooperative_groups __[a-z]* "
    "atomic[A-Z]* tex[123]D* texCubemap* texture surf[123]D* surface";

bool matches_any(std::string_view patterns, const std::string& name) {
  return std::ranges::any_of(split(patterns, ' '), [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string lack_at(std::string_view place, std::string_view what) {
  return fmt::format("{}: the simulator lacks {}\n", place, what);
}

struct FirstError {
  /// FILE:LINE.
  std::string place;
  std::string text;
  /// Its message was "fatal error", which g++ and Clang keep for a header that they cannot find.
  bool is_fatal = false;
};

FirstError first_error(std::string_view messages) {
  for (const std::string& line : split(messages, '\n')) {
    // The last is the assembler's, and has no column before it.
    for (const std::string_view mark : {": fatal error: ", ": error: ", ": Error: "}) {
      const std::size_t found = line.find(mark);
      if (found == std::string::npos) continue;
      const std::size_t end = has(mark, "Error") ? found : std::min(line.rfind(':', found - 1), found);
      return {line.substr(0, end), line.substr(found + mark.size()), has(mark, "fatal")};
    }
  }
  return {};
}

/// From g++'s "NAME: No such file or directory" or Clang's "'NAME' file not found". Otherwise empty.
std::string missing_header(const FirstError& error) {
  if (!error.is_fatal) return "";
  return error.text.starts_with('\'') ? split(error.text, '\'')[1] : split(error.text, ':')[0];
}

/// The name by which a program includes this file, if it is an installed toolkit's. Otherwise empty.
std::string name_in_toolkit(const fs::path& file) {
  fs::path name = file.filename();
  for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    std::error_code unreadable;
    if (matches_any(toolkit_headers, name) && (fs::exists(folder / "crt/host_config.h", unreadable) ||
                                               fs::exists(folder / "thrust/version.h", unreadable)))
      return name;
    name = folder.filename() / name;
  }
  return "";
}

bool is_in_simulator(const std::string& name) {
  return std::ranges::any_of(read_folder(installed(simulator_headers)), [&](const auto& header) {
    return has(header.second, ' ' + name + '(') || has(header.second, ' ' + name + ' ');
  });
}

}  // namespace

std::optional<std::string> lacking_header(std::string_view text, std::string_view messages) {
  int depth_in_thrust = 0;  // Thrust may include what it likes.
  for (const simulator::LineMarker& marker : simulator::line_markers(text)) {
    if (depth_in_thrust > 0) {
      depth_in_thrust += static_cast<int>(marker.enters) - static_cast<int>(marker.returns);
    } else if (const std::string name = marker.enters ? name_in_toolkit(marker.file) : ""; !name.empty()) {
      if (!name.starts_with("thrust/") || name.starts_with("thrust/system/cuda/"))
        return lack_at(simulator::place_after(text.substr(0, marker.offset), ""), name);
      depth_in_thrust = 1;
    }
  }
  const FirstError error = first_error(messages);
  const std::string name = missing_header(error);
  if (name.starts_with("thrust/")) return lack_at(error.place, name + ", since Thrust is not installed");
  if (matches_any(toolkit_headers, name)) return lack_at(error.place, name);
  return {};
}

std::optional<std::string> lacking_name(std::string_view messages) {
  const FirstError error = first_error(messages);
  const std::string text = error.text.substr(0, error.text.find("; did you mean"));
  const auto says = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](std::string_view phrase) { return has(text, phrase); });
  };
  if (says({"in 'asm'", "in asm", "output constraint", "input constraint", "no such instruction",
            "invalid instruction mnemonic", "register name"}))
    return lack_at(error.place, "inline PTX");

  // Quoted names have the odd places.
  const std::vector<std::string> parts = split(text, '\'');
  if (parts.size() < 2) return {};
  if (says({"member"}) && parts.size() > 3 && says({"no member named", "is not a member of"})) {
    const bool is_owner_first = says({"has no member"});
    const std::string& owner = parts[is_owner_first ? 1 : 3];
    const std::string type = owner.substr(owner.find_last_of(" :") + 1);
    if (matches_any(cuda_names, type) || has(owner, "cooperative_groups") || type == "cg")
      return lack_at(error.place, type + "::" + parts[is_owner_first ? 3 : 1] + ", or it is misspelt");
  }
  const bool is_undeclared =
      says({"was not declared", "has not been declared", "does not name a type", "must be available",
            "undeclared identifier", "unknown type name", "no template named"});
  if (!is_undeclared || !matches_any(cuda_names, parts[1]) || is_in_simulator(parts[1])) return {};
  return lack_at(error.place, parts[1] + ", or it is misspelt");
}

bool includes_thrust(std::string_view text, std::string_view messages) {
  return missing_header(first_error(messages)).starts_with("thrust/") || has(text, "/thrust/detail/");
}

std::vector<std::string> thrust_options() {
  // With __CUDACC__, Thrust would take the compiler for nvcc.
  std::vector<std::string> options{"-U__CUDACC__", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP"};
  // Its support for half precision includes headers of the toolkit's that clash with the simulator's.
  options.emplace_back("-DCCCL_DISABLE_FP16_SUPPORT");
  if (const std::optional<std::string> compiler = find_nvcc()) {
    const fs::path toolkit = fs::canonical(*compiler).parent_path().parent_path();
    // conda-forge's toolkit has its headers only under `targets`.
    for (const char* const target : {"", "targets/x86_64-linux", "targets/sbsa-linux"}) {
      const fs::path headers = toolkit / target / "include";
      options.insert(options.end(), {"-idirafter", headers / "cccl", "-idirafter", headers});
    }
  }
  return options;
}

}  // namespace gpuduel::user_code
