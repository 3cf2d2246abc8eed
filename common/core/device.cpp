#include <gpuduel/device.hpp>

#include <mutex>

#include <gpuduel/error.hpp>

namespace gpuduel {

struct Device::Lock {
  std::recursive_mutex mutex;
  int depth = 0;
};

Device::Device() : lock_(std::make_unique<Lock>()) {}
Device::~Device() = default;

std::shared_ptr<Device> Device::share(int /*multiprocessors*/) {
  throw Unsupported(info().name + " cannot be held to a share");
}

Device::Scope::Scope(Device& device) : device_(device) {
  std::unique_lock held(device_.lock_->mutex);
  if (device_.lock_->depth == 0) device_.enter();
  ++device_.lock_->depth;
  held.release();  // The destructor unlocks.
}

Device::Scope::~Scope() {
  if (--device_.lock_->depth == 0) device_.leave();
  device_.lock_->mutex.unlock();
}

}  // namespace gpuduel
