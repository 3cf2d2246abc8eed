#include "lab/checking/module.hpp"

#include <algorithm>

namespace gpuduel::lab {
namespace {

using user_code::Toolchain;

// Translation units: the student's kernels and then the driver that calls them, the GL driver, and only the
// drivers' header.
constexpr const char* cuda_unit = "gpuduel-unit.cu";
constexpr const char* gl_unit = "gpuduel-unit.cpp";
constexpr const char* empty_unit = "gpuduel-unit.empty.cu";

Target simulated_target() { return {.side = "cuda", .backend = "cuda-sim", .consults_nvcc = true}; }

Target cuda_target(const Registry& registry, bool is_required) {
  try {
    Backend gpu = registry.open("cuda");
    user_code::nvcc();
    return {.side = "cuda", .backend = "cuda", .gpu = std::move(gpu)};
  } catch (const DeviceError&) {
    if (is_required) throw;
    return simulated_target();
  }
}

/// Without the lines about the unit, which the student has never seen.
std::string tidied(std::string_view printed) {
  std::string kept;
  while (!printed.empty()) {
    const std::string_view line = printed.substr(0, std::min(printed.find('\n'), printed.size() - 1) + 1);
    if (line.find("gpuduel-unit.") == std::string_view::npos || line.find("error:") != std::string_view::npos)
      kept += line;
    printed.remove_prefix(line.size());
  }
  return kept;
}

}  // namespace

std::vector<Target> choose_targets(const Registry& registry, const Lab& lab,
                                   const std::vector<std::string>& wanted) {
  for (const std::string& backend : wanted) {
    if (backend != "gl" && backend != "cuda" && backend != "cuda-sim")
      throw InputError("--on: a lab runs on gl, cuda or cuda-sim, not on '" + backend + "'");
  }
  const auto is_named = [&](const char* backend) { return std::ranges::count(wanted, backend) > 0; };
  if (is_named("cuda") && is_named("cuda-sim")) throw InputError("--on: choose one of cuda and cuda-sim");

  std::vector<Target> targets;
  if (lab.files.contains("gl_driver.cpp") && (wanted.empty() || is_named("gl")))
    targets.push_back({.side = "gl", .backend = "gl"});
  if (lab.files.contains("cuda_driver.cpp")) {
    if (is_named("cuda-sim")) targets.push_back(simulated_target());
    if (wanted.empty() || is_named("cuda")) targets.push_back(cuda_target(registry, !wanted.empty()));
  }
  if (targets.empty()) throw InputError("--on: this lab has no part that runs there");
  return targets;
}

bool is_for(const Target& target, const fs::path& file) {
  const bool is_shader =
      file.extension() == ".frag" || file.extension() == ".vert" || file.extension() == ".glsl";
  return is_shader == (target.side == "gl");
}

ModuleSources::ModuleSources(const Lab& lab, const Target& target, const Files& work, fs::path cache)
    : target_(target), cache_(std::move(cache)) {
  Files sources;
  for (const auto& [name, content] : lab.files) {
    const fs::path path(name);
    if (!path.has_parent_path() && (path.extension() == ".cpp" || path.extension() == ".hpp"))
      sources["lab/" + name] = content;
  }
  for (const auto& [name, content] : work) {
    if (target.side == "cuda" && is_for(target, name)) sources.emplace(name, content);
  }
  std::string unit = "#include <gpuduel/lab/" + target.side + ".hpp>\n";
  sources[empty_unit] = unit;
  for (const std::string& name : lab.student_files) {
    if (target.side != "cuda" || !is_for(target, name)) continue;
    if (!work.contains(name) && missing_file_.empty()) missing_file_ = name;
    if (name.ends_with(".cu")) unit += "#include \"" + name + "\"\n";
  }
  sources[target.side == "gl" ? gl_unit : cuda_unit] =
      unit + "#include \"lab/" + target.side + "_driver.cpp\"\n";
  write_folder(folder(), sources);
}

Module ModuleSources::build() const {
  if (!missing_file_.empty()) return {.problem = missing_file_ + " is missing."};
  if (target_.side == "gl") return module_of(compile(Toolchain::host, gl_unit));
  Module module =
      module_of(compile(target_.gpu ? Toolchain::nvcc : Toolchain::counting_simulator, cuda_unit));
  if (!module.problem.empty() || !target_.consults_nvcc) return module;
  const std::string errors = nvcc_errors();
  if (errors.empty()) return module;
  return {.problem = "nvcc refuses your code, so it would not run on a GPU:\n" + errors};
}

Module ModuleSources::build_uninstrumented() const {
  return module_of(compile(Toolchain::simulator, cuda_unit));
}

user_code::Library ModuleSources::compile(Toolchain toolchain, const char* unit) const {
  const bool is_nvcc = toolchain == Toolchain::nvcc;
  return user_code::compile(
      {.toolchain = toolchain,
       .folder = folder(),
       .sources = {unit},
       .include_folders = {installed(kit) / "include"},
       .options = {is_nvcc ? "-Xlinker=--wrap=__cudaPushCallConfiguration" : "-Werror=return-type"},
       .cache = cache_,
       .device = target_.gpu ? target_.gpu->device().info().name + target_.gpu->device().info().driver : "",
       .limits = {.seconds = 60, .megabytes = is_nvcc ? 4096 : 640}});
}

Module ModuleSources::module_of(const user_code::Library& library) const {
  if (library.is_built()) return {.path = library.path, .uses_thrust = library.uses_thrust};
  const std::string messages = tidied(library.messages);
  if (target_.side == "cuda") return {.problem = "Your code does not compile:\n" + messages};
  if (messages.find("lab/") == std::string::npos)
    throw DeviceError(user_code::cxx_compiler() + " does not work:\n" + messages);
  throw InputError("the lab's gl_driver.cpp does not compile:\n" + messages);
}

std::string ModuleSources::nvcc_errors() const {
  if (!user_code::find_nvcc()) return "";
  const user_code::Library library = compile(Toolchain::nvcc, cuda_unit);
  // An nvcc that is too old, or does not suit the host's compiler, refuses everything.
  if (library.is_built() || !compile(Toolchain::nvcc, empty_unit).is_built()) return "";
  return tidied(library.messages);
}

}  // namespace gpuduel::lab
