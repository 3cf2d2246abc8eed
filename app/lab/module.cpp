#include "lab/module.hpp"

#include <algorithm>

#include "user_code/compiler.hpp"

namespace gpuduel::lab {
namespace {

using user_code::Toolchain;

Target cuda_target(const Registry& registry, bool is_required) {
  try {
    Backend gpu = registry.open("cuda");
    user_code::nvcc();
    return {.side = "cuda", .backend = "cuda", .gpu = std::move(gpu)};
  } catch (const DeviceError&) {
    if (is_required) throw;
    return {.side = "cuda", .backend = "cuda-sim"};
  }
}

const char* unit_for(const Target& target) {
  return target.side == "cuda" ? "gpuduel-unit.cu" : "gpuduel-unit.cpp";
}

/// One translation unit: the student's kernels, and then the driver that calls them. Throws InputError if one
/// of the student's files is absent.
Files sources_of(const Lab& lab, const Target& target, const Files& work) {
  Files sources;
  for (const auto& [name, content] : lab.files) {
    const fs::path path(name);
    if (!path.has_parent_path() && (path.extension() == ".cpp" || path.extension() == ".hpp"))
      sources["lab/" + name] = content;
  }
  std::string unit = "#include <gpuduel/lab/" + target.side + ".hpp>\n";
  for (const std::string& name : lab.student_files) {
    if (target.side != "cuda" || !is_for(target, name)) continue;
    if (!work.contains(name)) throw InputError(name + " is missing.");
    sources[name] = work.at(name);
    if (name.ends_with(".cu")) unit += "#include \"" + name + "\"\n";
  }
  sources[unit_for(target)] = unit + "#include \"lab/" + target.side + "_driver.cpp\"\n";
  return sources;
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

user_code::Build build_for(const Target& target, const fs::path& folder, const fs::path& cache) {
  user_code::Build build{.toolchain = target.side == "gl" ? Toolchain::host : Toolchain::simulator,
                         .folder = folder,
                         .sources = {unit_for(target)},
                         .include_folders = {installed(kit) / "include"},
                         .cache = cache,
                         .limits = {.seconds = 60, .megabytes = 640}};
  if (target.gpu) {
    build.toolchain = Toolchain::nvcc;
    build.options.emplace_back("-Xlinker=--wrap=__cudaPushCallConfiguration");
    build.device = target.gpu->device().info().name + target.gpu->device().info().driver;
    build.limits.megabytes = 4096;
  } else {
    build.options.emplace_back("-Werror=return-type");
  }
  return build;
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
    if (is_named("cuda-sim")) targets.push_back({.side = "cuda", .backend = "cuda-sim"});
    if (wanted.empty() || is_named("cuda")) targets.push_back(cuda_target(registry, !wanted.empty()));
  }
  if (targets.empty()) throw InputError("--on: this lab has no part that runs there");
  return targets;
}

bool is_for(const Target& target, const fs::path& file) {
  const bool is_shader = file.extension() == ".frag" || file.extension() == ".glsl";
  return is_shader == (target.side == "gl");
}

Module build_module(const Lab& lab, const Target& target, const Files& work, const fs::path& cache) {
  Files sources;
  try {
    sources = sources_of(lab, target, work);
  } catch (const InputError& error) {
    return {.problem = error.what()};
  }
  const ScratchFolder scratch;
  write_folder(scratch.path(), sources);
  const user_code::Library library = user_code::compile(build_for(target, scratch.path(), cache));
  if (library.is_built()) return {.path = library.path};

  const std::string messages = tidied(library.messages);
  if (target.side == "cuda") return {.problem = "Your code does not compile:\n" + messages};
  if (messages.find("lab/") == std::string::npos)
    throw DeviceError(user_code::cxx_compiler() + " does not work:\n" + messages);
  throw InputError("the lab's gl_driver.cpp does not compile:\n" + messages);
}

}  // namespace gpuduel::lab
