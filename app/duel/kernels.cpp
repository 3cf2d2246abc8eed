#include "duel/kernels.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "duel/activity.hpp"
#include "formats/output_file.hpp"
#include "user_code/compiler.hpp"
#include "user_code/findings.hpp"
#include "user_code/library.hpp"

namespace gpuduel::app::duel {
namespace {

namespace fs = std::filesystem;

/// The user's file, and then an entry for each of its functions that a pass names.
std::string source_with_entries(const std::string& file, const Duel& duel) {
  std::string cases;
  for (std::size_t i = 0; i < duel.passes.size(); ++i) {
    const KernelSignature& kernel = *duel.passes[i].kernel;
    if (kernel.file != file) continue;
    cases += fmt::format(R"(  if (number == {0}) {{
    static const auto entry = gpuduel::duel_kit::entry_of(&::{1}, [](void** arguments, int width, int height, void* stream) {{
      return gpuduel::duel_kit::{2}(&::{1}, "{1}", arguments, width, height, stream);
    }});
    return &entry;
  }}
)",
                         i, kernel.name, kernel.is_global ? "launch_kernel" : "call_host_function");
  }
  return fmt::format(R"(#include <make_entry.cuh>
#include "{}"
extern "C" const gpuduel::duel_kit::Entry* gpuduel_entry(int number) {{
{}  return nullptr;
}}
)",
                     fs::absolute(file).lexically_normal().string(), cases);
}

/// Names files as the user would, and leaves out the file that only includes theirs.
std::string tidied(std::string messages, const fs::path& own_source) {
  const auto erase_all = [&](const std::string& text) {
    for (std::size_t at = 0; (at = messages.find(text, at)) != std::string::npos;)
      messages.erase(at, text.size());
  };
  erase_all(fmt::format("In file included from {}:2:\n", own_source.string()));
  if (fs::current_path() != "/") erase_all(fs::current_path() / "");
  while (messages.ends_with('\n')) messages.pop_back();
  return messages;
}

user_code::Library compile_file(const std::string& file, const Duel& duel, const DeviceInfo& device) {
  const bool is_simulated = device.kind == DeviceKind::simulator;
  const fs::path cache = user_code::user_cache();
  // The same text has the same path, since the path is a part of what the cache is searched by.
  const std::string text = source_with_entries(file, duel);
  const fs::path source = cache / "duel" / (user_code::fingerprint({{"", text}}) + ".cu");
  user_code::make_folder(source.parent_path());
  write_file(source, text);

  const fs::path kit = user_code::installed("share/gpuduel/duel-kit");
  user_code::Build build{
      .toolchain = is_simulated ? user_code::Toolchain::checking_simulator : user_code::Toolchain::nvcc,
      .sources = {source},
      .include_folders = {kit, kit.parent_path() / "duel-glm"},
      .cache = cache,
      .device = is_simulated ? "" : device.name + device.driver};
  if (!is_simulated)
    build.options = {"--expt-relaxed-constexpr", "-w"};  // GLM needs the one, and warns a lot.
  user_code::Library library = user_code::compile(build);
  if (!library.is_built())
    throw InputError(fmt::format("{} does not compile:\n{}", file, tidied(library.messages, source)));
  return library;
}

}  // namespace

Kernels::Kernels(const Duel& duel, const DeviceInfo& device)
    : is_simulated_(device.kind == DeviceKind::simulator) {
  std::map<std::string, user_code::Library> libraries;
  bool uses_thrust = false;
  for (const Pass& pass : duel.passes) {
    const std::string& file = pass.kernel->file;
    if (!libraries.contains(file)) libraries[file] = compile_file(file, duel, device);
    uses_thrust = uses_thrust || libraries[file].uses_thrust;
  }
  // Before loading, because a file's static objects may allocate device memory.
  if (is_simulated_) simulator::start_watching({.separate_memories = !uses_thrust});
  for (const Pass& pass : duel.passes) {
    const KernelSignature& kernel = *pass.kernel;
    begin_activity("the static objects of " + kernel.file, 0);
    const auto find =
        user_code::load_function<duel_kit::EntryFinder>(libraries[kernel.file].path, "gpuduel_entry");
    end_activity();
    const duel_kit::Entry* const entry = find(static_cast<int>(passes_.size()));
    passes_.push_back({kernel.label(), duel.size_of(pass), entry, arguments_for(duel, pass, *entry)});
  }
}

void Kernels::launch(const Moment& moment, void** arguments, void* stream) {
  const LoadedPass& pass = passes_[moment.pass];
  begin_activity(pass.label, moment.step);
  const char* const problem = pass.entry->launch(arguments, pass.size.width, pass.size.height, stream);
  if (is_simulated_) {
    const simulator::Findings findings = simulator::take_findings();
    const auto description = [&] {
      return tidied(user_code::describe_faults(findings, fs::current_path()), {});
    };
    if (!findings.faults.empty())
      throw DeviceError(
          fmt::format("{} has a fault in step {}:\n{}", pass.label, moment.step, description()));
    if (!findings.notes.empty() && remarks_.empty()) remarks_ = description();
  }
  if (problem != nullptr)
    throw DeviceError(fmt::format("{} failed in step {}: {}", pass.label, moment.step, problem));
}

}  // namespace gpuduel::app::duel
