// What the GL and CUDA runtimes have in common: named device arrays, and one observer of all work.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel {

/// How an array's values lie in device memory.
struct Packing {
  /// 32-bit words in a texel or a vector load. Rows are padded to a multiple of it.
  int channels = 1;
  /// Row y lies in plane y % planes, so that one fragment can write several rows at once.
  int planes = 1;

  bool operator==(const Packing&) const = default;
};

inline constexpr Packing rg{.channels = 2};
inline constexpr Packing rgba{.channels = 4};

enum class Role { input, output, scratch };

/// What device memory holds until it is written: as a float a NaN, and as an integer far out of range.
inline constexpr std::uint32_t poison_word = 0xffdead7fU;

struct ArrayInfo {
  std::string name;
  ElementType type = ElementType::f32;
  Shape shape;
  Packing packing;
  Role role = Role::scratch;
};

class DeviceArray {
 public:
  explicit DeviceArray(ArrayInfo info) : info_(std::move(info)) {}
  virtual ~DeviceArray() = default;
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  const ArrayInfo& info() const { return info_; }
  virtual Index device_bytes() const = 0;
  virtual AnyArray download() const = 0;
  virtual void poison() = 0;

  /// Copies on the device, from an array of the same backend, type, shape and packing.
  virtual void copy_from(const DeviceArray& source) = 0;

 protected:
  /// Throws std::logic_error unless `values` has this array's type and size.
  void require_fit(const AnyArray& values) const;

 private:
  ArrayInfo info_;
};

/// One draw or one kernel launch.
struct Dispatch {
  /// The shader's file or the kernel's name.
  std::string_view program;
  /// Fragments or threads.
  std::array<Index, 3> extent{};
  /// The arrays that it may have written. They can be downloaded while the observer runs.
  std::vector<const DeviceArray*> written;
};

using Observer = std::function<void(const Dispatch&)>;

/// One job's share of a device. Each backend derives its own, through which the job allocates and works.
class Workspace {
 public:
  Workspace() = default;
  virtual ~Workspace() = default;
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  /// Waits for the device, and throws DeviceError if any of the work failed.
  virtual void finish() = 0;

  std::vector<std::shared_ptr<DeviceArray>> arrays() const;
  Index dispatch_count() const { return dispatch_count_; }
  void observe(Observer observer) { observer_ = std::move(observer); }

  /// Calls `build`, which makes a job. A backend may interrupt it and call it again, with a roomier layout.
  virtual void lay_out(const std::function<void()>& build) { build(); }

  /// Ends the prepare step. Allocating or compiling after it throws std::logic_error.
  void seal() { sealed_ = true; }

 protected:
  void require_preparing(std::string_view action) const;
  void track(const std::shared_ptr<DeviceArray>& array);

  /// Counts a draw or a launch. `describe` runs only when somebody is observing.
  template <class Describe>
  void dispatched(const Describe& describe) {
    ++dispatch_count_;
    if (observer_) observer_(describe());
  }

 private:
  std::vector<std::weak_ptr<DeviceArray>> arrays_;
  Observer observer_;
  Index dispatch_count_ = 0;
  bool sealed_ = false;
};

}  // namespace gpuduel
