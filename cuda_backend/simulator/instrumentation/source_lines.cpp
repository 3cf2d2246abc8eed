#include "instrumentation/source_lines.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <span>
#include <sstream>

namespace gpuduel::simulator {
namespace {

/// Keeps a command line within the system's limit.
constexpr std::size_t addresses_per_command = 4000;

bool is_users(const SourceLine& place) {
  constexpr std::array not_users{"cuda_backend/simulator/", "cuda_backend/runtime/", "include/gpuduel/",
                                 "/include/c++/", "/usr/include/"};
  return place.line > 0 && std::ranges::none_of(not_users, [&](const char* part) {
           return place.file.find(part) != std::string::npos;
         });
}

std::string shell_word(std::string_view word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + '\'';
}

std::string output_of(const std::string& command) {
  std::string output;
  // NOLINTNEXTLINE(bugprone-command-processor): its one outside word is quoted
  FILE* const pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) return output;
  std::array<char, 4096> piece{};
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), pipe))
    output.append(piece.data(), count);
  pclose(pipe);
  return output;
}

/// From such as "/home/a/sum.cu:12 (discriminator 3)" or "??:?".
SourceLine parse_place(const std::string& printed) {
  const std::size_t colon = printed.rfind(':');
  const int line =
      colon == std::string::npos ? 0 : static_cast<int>(std::strtol(&printed[colon + 1], nullptr, 10));
  if (line == 0) return {};
  return {std::filesystem::path(printed.substr(0, colon)).lexically_normal(), line};
}

/// A list of lines for each address, or fewer lists if addr2line fails.
std::vector<std::vector<SourceLine>> run_addr2line(const link_map& module,
                                                   std::span<const CodeAddress> addresses) {
  // The link is read here because, under an emulator, another process would find that it names the emulator.
  std::error_code no_proc;
  const std::string path =
      *module.l_name == '\0' ? std::filesystem::read_symlink("/proc/self/exe", no_proc) : module.l_name;
  std::ostringstream command;
  // conda's compilers name their own binutils in that variable.
  command << "\"${ADDR2LINE:-addr2line}\" -a -i -e " << shell_word(path) << std::hex;
  // A return address is just past its call, and may be on the next line.
  for (const CodeAddress address : addresses)
    command << ' ' << reinterpret_cast<ElfW(Addr)>(address) - 1 - module.l_addr;
  command << " 2>/dev/null </dev/null";

  std::vector<std::vector<SourceLine>> found;
  std::istringstream output(output_of(command.str()));
  for (std::string printed; std::getline(output, printed);) {
    if (printed.starts_with("0x") && printed.find(':') == std::string::npos) {
      found.emplace_back();
    } else if (SourceLine place = parse_place(printed); place.line > 0 && !found.empty()) {
      found.back().push_back(std::move(place));
    }
  }
  return found;
}

/// Null for the system's libraries, whose lines are slow to read and help nobody.
const link_map* module_of(CodeAddress address) {
  Dl_info info{};
  void* found = nullptr;
  if (dladdr1(address, &info, &found, RTLD_DL_LINKMAP) == 0) return nullptr;
  const auto* const module = static_cast<const link_map*>(found);
  const std::string name = std::filesystem::path(module->l_name).filename();
  return name.starts_with("libc.so") || name.starts_with("libstdc++.so") ? nullptr : module;
}

}  // namespace

std::vector<CodeAddress> call_stack(CodeAddress innermost) {
  std::array<void*, 32> frames{};
  auto* const end = frames.data() + backtrace(frames.data(), frames.size());
  auto* const start = innermost == nullptr ? frames.data() : std::find(frames.data(), end, innermost);
  return start == end ? std::vector{innermost} : std::vector<CodeAddress>(start, end);
}

void SourceLines::look_up(const std::vector<CodeAddress>& addresses) {
  std::map<const link_map*, std::vector<CodeAddress>> by_module;
  for (const CodeAddress address : addresses) {
    if (!lines_.try_emplace(address).second) continue;
    if (const link_map* const module = module_of(address)) by_module[module].push_back(address);
  }
  for (const auto& [module, all] : by_module) {
    for (std::size_t first = 0; first < all.size(); first += addresses_per_command) {
      const auto some = std::span(all).subspan(first, std::min(addresses_per_command, all.size() - first));
      std::vector<std::vector<SourceLine>> found = run_addr2line(*module, some);
      for (std::size_t i = 0; i < std::min(found.size(), some.size()); ++i)
        lines_[some[i]] = std::move(found[i]);
    }
  }
}

bool SourceLines::is_in_user_code(CodeAddress address) const {
  return std::ranges::any_of(lines_.at(address), is_users);
}

SourceLine SourceLines::line_of(const std::vector<CodeAddress>& stack) const {
  SourceLine innermost;
  for (const CodeAddress address : stack) {
    const auto found = lines_.find(address);
    if (found == lines_.end()) continue;
    for (const SourceLine& place : found->second) {
      if (is_users(place)) return place;
      if (innermost.line == 0) innermost = place;
    }
  }
  return innermost;
}

}  // namespace gpuduel::simulator
