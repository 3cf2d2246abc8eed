#pragma once

#include <atomic>
#include <string>

namespace gpuduel::formats {

/// An unused hidden name in a folder. Whatever has that name is removed with this object, or before the
/// process ends by Ctrl-C or a like signal. Signals that the program handles or ignores are left to it.
class DraftName {
 public:
  explicit DraftName(const std::string& folder);
  ~DraftName();
  DraftName(const DraftName&) = delete;
  DraftName& operator=(const DraftName&) = delete;

  const char* path() const { return path_.c_str(); }

 private:
  std::string path_;
  std::atomic<const char*>* slot_ = nullptr;
};

}  // namespace gpuduel::formats
