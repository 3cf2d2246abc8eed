#include "user_code/compiler.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

#include "cuda_backend/simulator/include/simulator/findings.hpp"
#include "cuda_backend/simulator/rewriter/rewrite.hpp"
#include "formats/output_file.hpp"
#include "user_code/toolkit.hpp"

namespace gpuduel::user_code {
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t most_cached_libraries = 100;

/// What the compiler takes its folder to be called. Debug information then has only relative paths, and a
/// library does not depend on where it was built.
constexpr const char* own_folder = "/proc/self/cwd";

struct CompileError : InputError {
  using InputError::InputError;
};

Words joined(std::initializer_list<Words> lists) {
  Words all;
  for (const Words& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

void forget_least_used(const fs::path& cache) {
  std::error_code removed_meanwhile;
  std::vector<std::pair<fs::file_time_type, fs::path>> libraries;
  for (const fs::directory_entry& entry : fs::directory_iterator(cache)) {
    if (entry.path().extension() == ".so")
      libraries.emplace_back(entry.last_write_time(removed_meanwhile), entry.path());
  }
  std::ranges::sort(libraries, std::greater<>());
  for (std::size_t i = most_cached_libraries; i < libraries.size(); ++i)
    fs::remove(libraries[i].second, removed_meanwhile);
}

long long date_of(const fs::path& file) { return fs::last_write_time(file).time_since_epoch().count(); }

/// Rewriting comes after preprocessing, so that it reaches the launches in headers and in macros.
std::string rewritten(std::string text) {
  // Clang would refuse a macro in this pragma, since the macros are gone by the time it looks.
  constexpr std::string_view pragma = "\n#pragma unroll";
  for (std::size_t at = 0; (at = text.find(pragma, at)) != std::string::npos;) text.replace(++at, 2, "//");
  try {
    return simulator::rewrite_cuda(text, "<preprocessed>");
  } catch (const InputError& error) {
    throw CompileError(std::string(error.what()) + '\n');
  }
}

class Compilation {
 public:
  explicit Compilation(const Build& build)
      : build_(build),
        is_simulated_(build.toolchain != Toolchain::host && build.toolchain != Toolchain::nvcc),
        compiler_(build.toolchain == Toolchain::nvcc ? nvcc() : cxx_compiler()),
        flags_(joined({toolchain_flags(), instrumentation_flags(), build.options})) {}

  /// Throws CompileError.
  Library run() && {
    Files units;
    for (const std::string& source : build_.sources)
      units[fmt::format("{:04}.cpp", units.size())] =
          is_simulated_ ? text_for_simulator(source) : text_of(source);
    // This program's own date stands for the rewriter's.
    Files ingredients = units;
    ingredients["tools"] = fmt::format("{} {} {} {} {}", compiler_, date_of(compiler_),
                                       fmt::join(flags_, " "), build_.device, date_of("/proc/self/exe"));
    library_.path = fs::absolute(build_.cache) / (fingerprint(ingredients) + ".so");

    if (fs::exists(library_.path)) {
      std::error_code read_only;
      fs::last_write_time(library_.path, fs::file_time_type::clock::now(), read_only);
    } else {
      compile_and_keep(units);
    }
    return std::move(library_);
  }

 private:
  Words toolchain_flags() const {
    if (build_.toolchain == Toolchain::nvcc) {
      return {build_.device.empty() ? "-arch=sm_86" : "-arch=native",
              "-std=c++20",
              "-O2",
              "-ftz=true",
              "-fmad=false",
              "-Xcompiler=-fPIC,-ffp-contract=off"};
    }
    Words host{"-std=c++20", "-pipe", "-fPIC", "-ffp-contract=off"};
    if (!is_simulated_) return host;
    // The warnings that are off are about what nvcc's C++17 allows.
    return joined(
        {host,
         {"-O1", "-fno-strict-aliasing", "-fno-math-errno", "-fno-semantic-interposition", "-Wno-deprecated",
          "-Wno-register", "-Wno-write-strings", "-Wno-narrowing", "-Wno-unused-result"}});
  }

  Words instrumentation_flags() const {
    const bool counts = build_.toolchain == Toolchain::counting_simulator;
    if (!counts && build_.toolchain != Toolchain::checking_simulator) return {};
    const bool is_clang = call({"--version"}).printed.find("clang") != std::string::npos;
    return joined({simulator::instrumentation_flags(
                       is_clang ? simulator::Compiler::clang : simulator::Compiler::gcc, {.counts = counts}),
                   {fmt::format("-fdebug-prefix-map={}=.", own_folder)}});
  }

  Words preprocessor_flags() const {
    Words flags;
    // The simulator's headers come first, so that none of an installed toolkit's takes their place.
    if (is_simulated_) flags = {"-I", installed(simulator_headers)};
    for (const std::string& folder : build_.include_folders) flags.insert(flags.end(), {"-I", folder});
    for (const std::string& macro : build_.macros) flags.insert(flags.end(), {"-D", macro});
    return flags;
  }

  Ending call(const Words& arguments, const std::string& output_file = {}) const {
    Limits limits = build_.limits;
    limits.limits_allocation = true;
    // Messages are in English, because toolkit.hpp reads them.
    return run_child({.words = joined({{compiler_}, arguments}),
                      .folder = build_.folder,
                      .variables = {"LC_ALL=C", fmt::format("PWD={}", own_folder)},
                      .output_file = output_file},
                     limits);
  }

  static void require_success(const Ending& ending) {
    if (ending.is_success) return;
    throw CompileError(ending.printed.empty() ? "The compiler " + ending.how + '\n' : ending.printed);
  }

  /// After an error, the text goes as far as the preprocessor came.
  std::pair<std::string, Ending> preprocess(const std::string& source, const Words& more = {}) const {
    const fs::path output = scratch_.path() / "preprocessed";
    Ending ending = call(joined({flags_, preprocessor_flags(), more, {"-E", source}}), output);
    return {read_file(output), std::move(ending)};
  }

  std::string text_of(const std::string& source) const {
    auto [text, ending] = preprocess(source);
    require_success(ending);
    return std::move(text);
  }

  std::string text_for_simulator(const std::string& source) {
    Words more{"-x", "c++", "-DGPUDUEL_SIMULATED", "-DGPUDUEL_REWRITE_AFTER_PREPROCESSING",
               "-fno-working-directory"};
    if (source.ends_with(".cu"))
      more = joined({more, {"-D__CUDACC__", "-include", installed(simulator_headers) / "cuda_runtime.h"}});
    auto [text, ending] = preprocess(source, more);
    if (includes_thrust(text, ending.printed)) {
      library_.uses_thrust = true;
      std::tie(text, ending) = preprocess(source, joined({more, thrust_options()}));
    }
    if (const std::optional<std::string> lack = lacking_header(text, ending.printed))
      throw CompileError(*lack);
    require_success(ending);
    return std::move(text);
  }

  /// Apart from linking, where the flags of instrumented code would bring in ThreadSanitizer's library.
  std::string compile_unit(const std::string& name, const std::string& text) {
    write_folder(scratch_.path(), {{name, rewritten(text)}});
    const std::string unit = scratch_.path() / name;
    const Ending ending = call(joined({flags_, {"-c", unit, "-o", unit + ".o"}}));
    if (!ending.is_success) {
      if (const std::optional<std::string> lack = lacking_name(ending.printed)) throw CompileError(*lack);
    }
    require_success(ending);
    library_.messages += ending.printed;
    return unit + ".o";
  }

  void compile_and_keep(const Files& units) {
    Words inputs;
    if (is_simulated_) {
      for (const auto& [name, text] : units) inputs.push_back(compile_unit(name, text));
    } else {
      inputs = joined({flags_, preprocessor_flags(), build_.sources});
    }
    const fs::path output = scratch_.path() / "library.so";
    // Without -Bsymbolic, a user's variable would give way to the C library's function of its name, such as
    // `error`.
    const Ending ending = call(joined({inputs, {"-shared", "-Xlinker", "-Bsymbolic", "-o", output}}));
    require_success(ending);
    library_.messages += ending.printed;
    make_folder(build_.cache);
    write_file(library_.path, read_file(output));
    forget_least_used(build_.cache);
  }

  const Build& build_;
  bool is_simulated_;
  std::string compiler_;
  /// For both the preprocessor and the compiler.
  Words flags_;
  ScratchFolder scratch_;
  Library library_;
};

}  // namespace

Library compile(const Build& build) {
  try {
    return Compilation(build).run();
  } catch (const CompileError& error) {
    return {.messages = error.what()};
  }
}

std::string cxx_compiler() {
  const char* const chosen = std::getenv("CXX");
  for (const char* const name : {chosen, "c++", "g++", "clang++"}) {
    if (name == nullptr) continue;
    if (const std::optional<std::string> found = find_program(name)) return *found;
  }
  throw DeviceError(
      "you need a C++20 compiler; install g++ (conda-forge has it as cxx-compiler), or set CXX");
}

std::optional<std::string> find_nvcc() {
  if (const char* const chosen = std::getenv("GPUDUEL_NVCC"); chosen != nullptr && *chosen != '\0')
    return chosen == std::string_view("off") ? std::nullopt : find_program(chosen);
  const std::optional<std::string> on_path = find_program("nvcc");
  return on_path ? on_path : find_program("/usr/local/cuda/bin/nvcc");
}

std::string nvcc() {
  if (const std::optional<std::string> found = find_nvcc()) return *found;
  throw DeviceError("nvcc is not on the PATH; kernels need the CUDA Toolkit 12 or later to run on the GPU");
}

}  // namespace gpuduel::user_code
