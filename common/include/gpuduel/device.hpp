#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <gpuduel/array.hpp>
#include <gpuduel/workspace.hpp>

namespace gpuduel {

enum class DeviceKind { cpu, gpu, software, simulator };

struct DeviceInfo {
  std::string name;
  DeviceKind kind = DeviceKind::cpu;
  std::string driver;
  /// The same text on two backends means the same physical GPU. Empty when unknown.
  std::string uuid;
  // Each of these is 0 when unknown.
  int multiprocessors = 0;
  Index cache_bytes = 0;
  Index memory_bytes = 0;
};

struct OpenOptions {
  /// A GPU's number, or a part of its name. Empty means the first GPU, and the same one for GL and CUDA.
  std::string device;
};

enum class Ceiling { read, copy, scatter, arithmetic };

/// A piece of work that meets one ceiling: so many bytes, scattered values or operations.
struct Probe {
  double amount = 0;
  std::function<void()> run;
};

/// An opened backend. Use it only inside a Device::Scope.
class Device {
 public:
  /// Gives this thread the device, and afterwards puts back whatever context the thread had. Scopes nest.
  class Scope {
   public:
    explicit Scope(Device& device);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Device& device_;
  };

  Device();
  virtual ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  virtual const DeviceInfo& info() const = 0;
  virtual std::unique_ptr<Workspace> make_workspace() = 0;

  /// Runs `work` and waits for it. Returns the milliseconds by the device's own timer, if it has one.
  virtual std::optional<double> time(const std::function<void()>& work) = 0;

  /// Pushes earlier data out of the device's caches.
  virtual void flush_caches() {}

  /// Nothing on a device whose speed means nothing. The workspace must outlive the probe.
  virtual std::optional<Probe> make_probe(Ceiling /*ceiling*/, Workspace& /*workspace*/) { return {}; }

  /// Whether heat or the power limit holds the clock down just now. Nothing if the device cannot tell.
  virtual std::optional<bool> is_throttled() { return {}; }

  /// The same GPU, held to about this many multiprocessors. Throws Unsupported, saying why it cannot be.
  virtual std::shared_ptr<Device> share(int multiprocessors);

 protected:
  virtual void enter() {}
  virtual void leave() noexcept {}

 private:
  struct Lock;
  std::unique_ptr<Lock> lock_;
};

}  // namespace gpuduel
