#pragma once

#include <utility>

#include <gpuduel/job.hpp>

namespace gpuduel {

/// A job that needs no constructor: its members allocate and compile where they are declared, from `gpu` and
/// `shapes`. That is still the prepare step.
template <class A, class BackendWorkspace>
struct PlainJob : Job<A> {
  PlainJob(BackendWorkspace& workspace, typename A::Input input) : gpu(workspace), shapes(std::move(input)) {}

  BackendWorkspace& gpu;
  /// The options, and arrays that have types and shapes but no values.
  const typename A::Input shapes;
};

}  // namespace gpuduel
