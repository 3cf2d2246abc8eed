#pragma once

#include <any>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <gpuduel/device.hpp>
#include <gpuduel/job.hpp>
#include <gpuduel/registry.hpp>

namespace gpuduel {

/// A prepared job, to be taken through its steps one at a time. Each step returns when the device is done.
class Run {
 public:
  Run(std::shared_ptr<Device> device, std::shared_ptr<const Algorithm> algorithm, const Variant& variant,
      const std::any& input);
  ~Run();
  Run(Run&&) noexcept = default;
  Run& operator=(Run&&) = delete;

  /// Takes any input with the shapes, types and options that the job was prepared for.
  void upload(const std::any& input);
  void compute();
  std::any download();

  template <class A>
  typename A::Output download() {
    return std::any_cast<typename A::Output>(download());
  }

  /// Makes an output the next input, without leaving the device.
  void feed(std::string_view output, std::string_view input);

  /// Overwrites outputs and scratch memory, so that a stale result cannot pass for a new one.
  void poison();

  /// Like compute, and returns the milliseconds by the device's own timer, if it has one.
  std::optional<double> timed_compute();

  void observe(Observer observer) { workspace_->observe(std::move(observer)); }
  const Workspace& workspace() const { return *workspace_; }
  Device& device() const { return *device_; }

 private:
  enum class Stage { prepared, uploaded, computed };
  void require_stage(Stage stage, std::string_view step) const;

  std::shared_ptr<Device> device_;
  std::shared_ptr<const Algorithm> algorithm_;
  std::any shapes_;
  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<AnyJob> job_;
  Stage stage_ = Stage::prepared;
};

/// An opened device together with the variants that run on it. Copies share the device.
class Backend {
 public:
  Backend(Registry registry, std::string name, std::shared_ptr<Device> device);

  const std::string& name() const { return name_; }
  Device& device() const { return *device_; }

  /// All four steps. An empty `variant` means the tuned one.
  template <class A>
  typename A::Output run(const typename A::Input& input, std::string_view variant = {}) const {
    return std::any_cast<typename A::Output>(run(A::name, input, variant));
  }

  template <class A>
  Run prepare(const typename A::Input& input, std::string_view variant = {}) const {
    return prepare(A::name, input, variant);
  }

  std::any run(std::string_view algorithm, const std::any& input, std::string_view variant = {}) const;
  Run prepare(std::string_view algorithm, const std::any& input, std::string_view variant = {}) const;

 private:
  std::shared_ptr<const Registry> registry_;
  std::string name_;
  std::shared_ptr<Device> device_;
};

}  // namespace gpuduel
