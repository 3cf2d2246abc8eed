#include "lab/grading/base_image.hpp"

#include <elf.h>

#include <cstring>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace gpuduel::lab {
namespace {

/// The newest symbol versions of Ubuntu 22.04's C and C++ runtimes, which an autograder does not carry.
constexpr std::string_view newest_versions[]{"GLIBC_2.35", "GLIBCXX_3.4.30", "CXXABI_1.3.13", "GCC_12.0.0"};

template <class Record>
Record record_at(std::string_view file, std::size_t offset) {
  Record record{};
  file.copy(reinterpret_cast<char*>(&record), sizeof record, offset);
  return record;
}

/// Such as "GLIBC_2.34": what the loader demands of the libraries before it starts the file.
std::vector<std::string> needed_versions(std::string_view file) {
  const auto header = record_at<Elf64_Ehdr>(file, 0);
  const auto section = [&](std::size_t number) {
    return record_at<Elf64_Shdr>(file, header.e_shoff + number * header.e_shentsize);
  };
  std::vector<std::string> versions;
  for (std::size_t number = 0; number < header.e_shnum; ++number) {
    const Elf64_Shdr needs = section(number);
    if (needs.sh_type != SHT_GNU_verneed) continue;
    const std::string_view names = file.substr(section(needs.sh_link).sh_offset);
    for (std::size_t i = 0, offset = needs.sh_offset; i < needs.sh_info; ++i) {
      const auto library = record_at<Elf64_Verneed>(file, offset);
      for (std::size_t j = 0, at = offset + library.vn_aux; j < library.vn_cnt; ++j) {
        const auto version = record_at<Elf64_Vernaux>(file, at);
        const std::string_view name = names.substr(version.vna_name);
        versions.emplace_back(name.substr(0, name.find('\0')));
        at += version.vna_next;
      }
      offset += library.vn_next;
    }
  }
  return versions;
}

/// A version with no number, such as GLIBC_ABI_DT_RELR, sorts after all those with one, and is indeed newer.
bool is_too_new(const std::string& version) {
  if (version == "GLIBC_PRIVATE") return false;
  for (const std::string_view newest : newest_versions) {
    if (version.starts_with(newest.substr(0, newest.find('_') + 1)))
      return strverscmp(version.c_str(), std::string(newest).c_str()) > 0;
  }
  return false;
}

}  // namespace

std::optional<std::string> base_image_warning(const Files& package) {
  std::set<std::string> lacks;
  for (const auto& [name, content] : package) {
    if (!name.starts_with("gpuduel/") || !content.starts_with(ELFMAG)) continue;
    if (record_at<Elf64_Ehdr>(content, 0).e_machine != EM_X86_64)
      return "warning: this autograder cannot start on Gradescope, which runs x86-64 programs. Export it "
             "with a "
             "gpuduel for x86-64.";
    for (const std::string& version : needed_versions(content)) {
      if (is_too_new(version))
        lacks.insert(fmt::format("{} needs {}", fs::path(name).filename().string(), version));
    }
  }
  if (lacks.empty()) return {};
  return fmt::format(
      "warning: this autograder cannot start on Gradescope's default image, Ubuntu 22.04: {}. Choose a base "
      "image "
      "there that is at least as new as this system, or export with a gpuduel that was built on Debian 12.",
      fmt::join(lacks, ", "));
}

}  // namespace gpuduel::lab
