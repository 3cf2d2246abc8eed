#include "lab/module.hpp"

#include <algorithm>
#include <cstdlib>

#include "cuda_backend/simulator/rewriter/rewrite.hpp"
#include "formats/output_file.hpp"
#include "lab/child.hpp"

namespace gpuduel::lab {
namespace {

std::string cxx_compiler() {
  const char* const chosen = std::getenv("CXX");
  for (const char* const name : {chosen, "c++", "g++", "clang++"}) {
    if (name == nullptr) continue;
    if (const std::optional<std::string> found = find_program(name)) return *found;
  }
  throw DeviceError(
      "labs need a C++20 compiler; install g++ (conda-forge has it as cxx-compiler), or set CXX");
}

std::string nvcc() {
  for (const char* const name : {"nvcc", "/usr/local/cuda/bin/nvcc"}) {
    if (const std::optional<std::string> found = find_program(name)) return *found;
  }
  throw DeviceError("nvcc is not on the PATH; kernels need the CUDA Toolkit 12 or later to run on the GPU");
}

Target cuda_target(const Registry& registry, bool is_required) {
  try {
    Backend gpu = registry.open("cuda");
    nvcc();
    return {.side = "cuda", .backend = "cuda", .gpu = std::move(gpu)};
  } catch (const DeviceError&) {
    if (is_required) throw;
    return {.side = "cuda", .backend = "cuda-sim"};
  }
}

/// The arithmetic is that of the product's own kernels: nothing is fused, and subnormals are flushed.
std::vector<std::string> compile_command(const Target& target) {
  std::vector<std::string> words;
  if (target.gpu) {
    words = {nvcc(),
             "-arch=native",
             "-O2",
             "-ftz=true",
             "-fmad=false",
             "-x",
             "cu",
             "-Xcompiler=-fPIC,-ffp-contract=off",
             "-Xlinker=--wrap=__cudaPushCallConfiguration"};
  } else {
    words = {cxx_compiler(), "-pipe", "-fPIC", "-ffp-contract=off", "-Werror=return-type"};
  }
  if (target.backend == "cuda-sim") {
    words.insert(words.end(),
                 {"-Og", "-DGPUDUEL_SIMULATED", "-fno-strict-aliasing", "-fno-semantic-interposition",
                  "-isystem", installed(simulator_headers), "-include", "cuda_runtime.h"});
  }
  // Or a student's variable would give way to a function of its name in the C library, such as `error`.
  words.insert(words.end(), {"-Xlinker", "-Bsymbolic"});
  words.insert(words.end(),
               {"-std=c++20", "-shared", "-I", installed(kit) / "include", "unit.cpp", "-o", "module.so"});
  return words;
}

/// One translation unit: the student's kernels, and then the driver that calls them. The originals lie at the
/// top, where the compiler looks for the lines that it quotes. Throws InputError for a launch that is
/// malformed.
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
    const std::string compiled = target.gpu ? name : "simulated/" + name;
    if (!target.gpu) sources[compiled] = simulator::rewrite_cuda(work.at(name), name);
    if (name.ends_with(".cu")) unit += "#include \"" + compiled + "\"\n";
  }
  sources["unit.cpp"] = unit + "#include \"lab/" + target.side + "_driver.cpp\"\n";
  return sources;
}

/// Without the lines about the unit, which the student has never seen.
std::string tidied(std::string_view printed) {
  std::string kept;
  while (!printed.empty()) {
    const std::string_view line = printed.substr(0, std::min(printed.find('\n'), printed.size() - 1) + 1);
    if (line.find("unit.cpp") == std::string_view::npos || line.find("error:") != std::string_view::npos)
      kept += line;
    printed.remove_prefix(line.size());
  }
  return kept;
}

void forget_older(const fs::path& cache, const fs::path& newest) {
  for (const fs::directory_entry& entry : fs::directory_iterator(cache)) {
    std::error_code taken_by_another_check;
    if (entry.path() != newest && entry.path().stem().stem() == newest.stem().stem())
      fs::remove(entry, taken_by_another_check);
  }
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
  const std::vector<std::string> command = compile_command(target);

  Files ingredients = sources;
  ingredients.merge(moved_into(read_folder(installed(kit) / "include"), "kit"));
  ingredients["compiler"] = command.front() + (target.gpu ? target.gpu->device().info().driver : "");
  ingredients["worker"] =
      std::to_string(fs::last_write_time(installed(worker_program)).time_since_epoch().count());
  const fs::path module = fs::absolute(cache) / (target.backend + "." + fingerprint(ingredients) + ".so");
  if (fs::exists(module)) return {.path = module};

  const ScratchFolder scratch;
  write_folder(scratch.path(), sources);
  const Ending ending =
      run_child(command, scratch.path(),
                {.seconds = 60, .megabytes = target.gpu ? 4096 : 640, .limits_allocation = true});
  if (!ending.is_success) {
    const std::string messages =
        ending.printed.empty() ? "The compiler " + ending.how : tidied(ending.printed);
    if (target.side == "cuda") return {.problem = "Your code does not compile:\n" + messages};
    if (messages.find("lab/") == std::string::npos)
      throw DeviceError(command.front() + " does not work:\n" + messages);
    throw InputError("the lab's gl_driver.cpp does not compile:\n" + messages);
  }
  make_folder(cache);
  write_file(module, read_file(scratch.path() / "module.so"));
  forget_older(module.parent_path(), module);
  return {.path = module};
}

}  // namespace gpuduel::lab
