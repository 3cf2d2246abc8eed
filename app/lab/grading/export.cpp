#include "lab/grading/export.hpp"

#include <link.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include <minizip/zip.h>

#include "formats/output_file.hpp"
#include "lab/handout.hpp"

namespace gpuduel::lab {
namespace {

/// Those that this program has loaded, which include the worker's. The C and C++ runtimes stay the host's,
/// because its drivers and its compiler need their own.
Files shared_libraries() {
  std::vector<fs::path> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* found) {
        static_cast<std::vector<fs::path>*>(found)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  constexpr std::array hosts{"ld-linux", "libc.",       "libm.",     "libdl.",
                             "librt.",   "libpthread.", "libgcc_s.", "libstdc++."};
  Files libraries;
  for (const fs::path& path : paths) {
    const std::string name = path.filename();
    if (path.has_parent_path() &&
        std::ranges::none_of(hosts, [&](const char* own) { return name.starts_with(own); }))
      libraries[name] = read_file(path);
  }
  return libraries;
}

bool add_entry(zipFile zip, const std::string& name, const std::string& content) {
  constexpr unsigned long made_on_unix = 3 << 8;
  constexpr unsigned long name_is_utf8 = 1 << 11;
  constexpr unsigned long first_day_of_1980 =
      0x00210000;  // No clock, so that the same lab gives the same zip.
  const bool is_program = content.starts_with("#!") || content.starts_with("\177ELF");
  zip_fileinfo info{};
  info.dosDate = first_day_of_1980;
  info.external_fa = (S_IFREG | (is_program ? 0755UL : 0644UL)) << 16;
  return zipOpenNewFileInZip4(zip, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                              Z_BEST_SPEED, 0, -MAX_WBITS, DEF_MEM_LEVEL, Z_DEFAULT_STRATEGY, nullptr, 0,
                              made_on_unix, name_is_utf8) == ZIP_OK &&
         zipWriteInFileInZip(zip, content.data(), content.size()) == ZIP_OK &&
         zipCloseFileInZip(zip) == ZIP_OK;
}

}  // namespace

Files student_package(const Registry& registry, const Lab& lab, const Files& counts) {
  Files folder = student_folder(registry, lab, false);
  folder.merge(moved_into(counts, lab_subfolder));
  return moved_into(folder, lab.name);
}

Files gradescope_package(const Lab& lab, const Files& counts, std::uint64_t seed) {
  Files product = moved_into(shared_libraries(), "lib");
  product["bin/gpuduel"] = read_file(user_code::this_program());
  product[worker_program] = read_file(installed(worker_program));
  for (const char* const folder : {kit, user_code::simulator_headers})
    product.merge(moved_into(read_folder(installed(folder)), folder));

  Files package = read_folder(installed(kit) / "gradescope");
  package["seed"] = std::to_string(seed) + '\n';
  package.merge(moved_into(lab.files, "lab"));
  package.merge(moved_into(counts, "lab"));
  package.merge(moved_into(product, "gpuduel"));
  return package;
}

void write_zip(const std::string& path, const Files& files) {
  const ScratchFolder scratch;
  const fs::path draft = scratch.path() / "draft.zip";
  zipFile zip = zipOpen64(draft.c_str(), APPEND_STATUS_CREATE);
  const bool is_filled = zip != nullptr && std::ranges::all_of(files, [&](const auto& file) {
                           return add_entry(zip, file.first, file.second);
                         });
  if (zipClose(zip, nullptr) != ZIP_OK || !is_filled) throw InputError("cannot write " + draft.string());
  write_file(path, read_file(draft));
}

}  // namespace gpuduel::lab
