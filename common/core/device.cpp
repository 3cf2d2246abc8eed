#include <gpuduel/device.hpp>

#include <mutex>
#include <typeinfo>
#include <utility>

#include <gpuduel/error.hpp>

namespace gpuduel {

struct Device::Lock {
  std::recursive_mutex mutex;
  int depth = 0;

  /// The devices that a thread has entered form a list, from the latest back.
  Device* entered_before = nullptr;
  static inline thread_local Device* entered_last = nullptr;
};

Device::Device() : lock_(std::make_unique<Lock>()) {}
Device::~Device() = default;

std::shared_ptr<Device> Device::share(int /*multiprocessors*/) {
  throw Unsupported(info().name + " cannot be held to a share");
}

Device::Scope::Scope(Device& device) : device_(device) {
  std::unique_lock held(device_.lock_->mutex);
  if (device_.lock_->depth == 0) {
    device_.enter();
    device_.lock_->entered_before = std::exchange(Lock::entered_last, &device_);
  }
  // The work would go to the other one's context.
  for (const Device* later = Lock::entered_last; later != &device_; later = later->lock_->entered_before) {
    if (typeid(*later) == typeid(device_))
      throw DeviceError("another device of this kind was entered after this one; end its scope first");
  }
  ++device_.lock_->depth;
  held.release();  // The destructor unlocks.
}

Device::Scope::~Scope() {
  if (--device_.lock_->depth == 0) {
    Device** link = &Lock::entered_last;
    while (*link != &device_) link = &(*link)->lock_->entered_before;
    *link = device_.lock_->entered_before;
    device_.leave();
  }
  device_.lock_->mutex.unlock();
}

}  // namespace gpuduel
