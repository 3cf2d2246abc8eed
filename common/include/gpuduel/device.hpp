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

 protected:
  virtual void enter() {}
  virtual void leave() noexcept {}

 private:
  struct Lock;
  std::unique_ptr<Lock> lock_;
};

}  // namespace gpuduel
