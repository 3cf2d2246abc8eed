#include "user_code/folders.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include <gpuduel/error.hpp>

namespace gpuduel::user_code {

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError("cannot read " + path.string() + ": " + std::strerror(errno));
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

Files read_folder(const fs::path& folder) {
  Files files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.')) continue;
    if (entry.is_directory()) files.merge(moved_into(read_folder(entry), name));
    if (entry.is_regular_file()) files[name] = read_file(entry);
  }
  if (error) throw InputError("cannot read " + folder.string() + ": " + error.message());
  return files;
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError("cannot make the folder " + folder.string() + ": " + error.message());
}

void write_folder(const fs::path& folder, const Files& files) {
  for (const auto& [name, content] : files) {
    const fs::path path = folder / name;
    make_folder(path.parent_path());
    std::ofstream file(path, std::ios::binary);
    if (!(file << content << std::flush))
      throw InputError("cannot write " + path.string() + ": " + std::strerror(errno));
  }
}

Files inside(const Files& files, const std::string& folder) {
  Files found;
  for (const auto& [name, content] : files) {
    if (name.starts_with(folder + '/')) found[name.substr(folder.size() + 1)] = content;
  }
  return found;
}

Files moved_into(const Files& files, const std::string& folder) {
  Files moved;
  for (const auto& [name, content] : files) moved[fs::path(folder) / name] = content;
  return moved;
}

std::string fingerprint(const Files& files) {
  std::ostringstream whole;
  for (const auto& [name, content] : files) whole << name << '\0' << content.size() << '\0' << content;
  return std::to_string(std::hash<std::string_view>()(whole.view()));
}

ScratchFolder::ScratchFolder() {
  std::string path = fs::absolute(fs::temp_directory_path()) / "gpuduel-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) throw DeviceError("cannot make " + path + ": " + std::strerror(errno));
  path_ = path;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path user_cache() {
  for (const auto& [variable, folder] :
       {std::pair{"XDG_CACHE_HOME", "gpuduel"}, {"HOME", ".cache/gpuduel"}}) {
    if (const char* const root = std::getenv(variable); root != nullptr && *root != '\0')
      return fs::path(root) / folder;
  }
  throw InputError("set XDG_CACHE_HOME to a folder where gpuduel may keep compiled code");
}

fs::path this_program() { return fs::read_symlink("/proc/self/exe"); }

fs::path installed(const char* path) {
  fs::path prefix = this_program().parent_path().parent_path();
  if (prefix.filename() == "libexec") prefix = prefix.parent_path();  // This is a helper, in libexec/gpuduel.
  fs::path whole = prefix / path;
  if (!fs::exists(whole))
    throw DeviceError("this command needs " + whole.string() +
                      ", which is missing; build or install gpuduel again");
  return whole;
}

}  // namespace gpuduel::user_code
