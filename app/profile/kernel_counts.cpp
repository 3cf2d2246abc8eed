#include "profile/kernel_counts.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <gpuduel/backend.hpp>

#include "formats/output_file.hpp"
#include "user_code/compiler.hpp"
#include "user_code/library.hpp"

namespace gpuduel::app {
namespace {

constexpr const char* variant_folders = "cuda_backend/algorithms/";

/// One unit with all the algorithm's variants, since most of the time goes into the headers that they share.
std::string unit_for(const Registry& registry, const std::string& algorithm) {
  std::set<std::filesystem::path> files;
  for (const Variant& variant : registry.variants(algorithm)) {
    for (const std::string& source : variant.sources) {
      const bool is_kernel_file = variant.backend == "cuda-sim" && source.ends_with(".cu");
      if (is_kernel_file && std::filesystem::exists(kernel_sources() / source)) files.insert(source);
    }
  }
  std::string includes;
  std::string calls;
  for (const std::filesystem::path& file : files) {
    includes += fmt::format("#include \"{}\"\n", file.string());
    if (file.string().starts_with(variant_folders)) {
      calls += fmt::format("  add(gpuduel::cuda::{}::{}());\n", file.parent_path().filename().string(),
                           file.stem().string());
    }
  }
  return fmt::format(R"(#include <gpuduel/cuda.cuh>
{}
extern "C" void list_variants(std::vector<gpuduel::Variant>& all) {{
  const auto add = [&](auto one_or_many) {{
    for (const auto& variant : std::vector{{one_or_many}}) all.push_back(variant);
  }};
{}}}
)",
                     includes, calls);
}

class WatchScope {
 public:
  explicit WatchScope(simulator::Watching what) { simulator::start_watching(what); }
  ~WatchScope() { simulator::stop_watching(); }
  WatchScope(const WatchScope&) = delete;
  WatchScope& operator=(const WatchScope&) = delete;
};

}  // namespace

std::filesystem::path kernel_sources() { return user_code::installed("share/gpuduel/sources"); }

std::vector<Variant> instrumented_variants(const Registry& registry, const std::string& algorithm) {
  // The unit's path is a part of the text by which the cache is searched, so it follows from the content.
  const std::string text = unit_for(registry, algorithm);
  const std::filesystem::path cache = std::filesystem::absolute(user_code::user_cache() / "profile");
  const std::filesystem::path unit = cache / (user_code::fingerprint({{"", text}}) + ".cu");
  user_code::make_folder(cache);
  write_file(unit, text);
  const user_code::Library library = user_code::compile(
      {.toolchain = user_code::Toolchain::counting_simulator,
       .folder = kernel_sources(),
       .sources = {unit},
       .include_folders = {".", "cuda_backend", "cuda_backend/include", "common", "common/include"},
       .cache = cache});
  if (!library.is_built())
    throw DeviceError(fmt::format("the sources of {} do not compile:\n{}", algorithm, library.messages));

  std::vector<Variant> variants;
  user_code::load_function<void(std::vector<Variant>&)>(library.path, "list_variants")(variants);
  std::erase_if(variants, [&](const Variant& variant) { return variant.algorithm != algorithm; });
  return variants;
}

simulator::Findings watch_kernels(const Registry& registry, const Variant& variant, const std::any& input,
                                  simulator::Watching what) {
  const WatchScope scope(what);
  Run run(registry.backend(variant.backend).open({}), registry.algorithm(variant.algorithm), variant, input);
  run.upload(input);
  const simulator::Findings of_upload = simulator::take_findings();
  std::exception_ptr failure;
  try {
    run.compute();
  } catch (const DeviceError&) {
    failure = std::current_exception();
  }
  simulator::Findings findings = simulator::take_findings();
  findings.faults.insert(findings.faults.begin(), of_upload.faults.begin(), of_upload.faults.end());
  if (failure && findings.faults.empty()) std::rethrow_exception(failure);
  return findings;
}

}  // namespace gpuduel::app
