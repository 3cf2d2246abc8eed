#pragma once

#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <gpuduel/array.hpp>
#include <gpuduel/error.hpp>
#include <gpuduel/verdict.hpp>
#include <gpuduel/workspace.hpp>

namespace gpuduel {

class AnyJob {
 public:
  AnyJob() = default;
  virtual ~AnyJob() = default;
  AnyJob(const AnyJob&) = delete;
  AnyJob& operator=(const AnyJob&) = delete;

  /// The work. It neither allocates nor changes the uploaded data, so a second call repeats the result.
  virtual void compute() = 0;

  virtual void upload_any(const std::any& input) = 0;
  virtual std::any download_any() = 0;
};

/// One variant's work for one shape and one set of options. Its constructor is the prepare step: it takes
/// a backend's Workspace and an Input whose arrays have shapes but no values, and allocates and compiles.
template <class A>
class Job : public AnyJob {
 public:
  using Contract = A;
  using Input = typename A::Input;
  using Output = typename A::Output;

  /// Copies and repacks. It can be repeated with new values.
  virtual void upload(const Input& input) = 0;

  /// Copies back and unpacks.
  virtual Output download() = 0;

 private:
  void upload_any(const std::any& input) final { upload(std::any_cast<const Input&>(input)); }
  std::any download_any() final { return download(); }
};

struct VariantInfo {
  /// "textbook", "tuned", or the one idea that the variant adds.
  std::string name;
  /// The method, in one line.
  std::string idea;
  /// Its files, from the root of its project, with the shader or kernel first.
  std::vector<std::string> sources;
  /// `within_bound` for a peer, or a variant that exists to show another order of additions. `identical` for
  /// one that promises the reference's bits where the contract asks for less.
  std::optional<Rule> rule;
  /// Why no simulator can run it, such as "tensor cores". Empty for nearly all variants.
  std::string needs_device;
};

struct Variant : VariantInfo {
  std::string algorithm;
  std::string backend;
  /// Throws Unsupported to decline an input.
  std::function<std::unique_ptr<AnyJob>(Workspace&, const std::any& shapes)> prepare;

  /// Such as "gl/tuned".
  std::string id() const { return backend + "/" + name; }
};

/// Describes the variants of one backend, whose jobs are prepared with a `BackendWorkspace`.
template <class BackendWorkspace>
struct VariantMaker {
  const char* backend;

  /// From a job class.
  template <class J>
  Variant job(VariantInfo info) const {
    return prepared_by<typename J::Contract>(std::move(info),
                                             [](BackendWorkspace& workspace, const auto& shapes) {
                                               return std::make_unique<J>(workspace, shapes);
                                             });
  }

  /// From a job template, instantiated for the element type of the `typed` member.
  template <template <class> class J, class Input>
  Variant job(VariantInfo info, AnyArray Input::* typed) const {
    const auto prepare = [typed](BackendWorkspace& workspace, const Input& shapes) {
      return with_32_bit_type((shapes.*typed).type(), [&]<class T>(T) -> std::unique_ptr<AnyJob> {
        return std::make_unique<J<T>>(workspace, shapes);
      });
    };
    return prepared_by<typename J<float>::Contract>(std::move(info), prepare);
  }

  /// From a function that takes the workspace and the shapes, and picks a job.
  template <class A, class Prepare>
  Variant prepared_by(VariantInfo info, Prepare prepare) const {
    return {std::move(info), std::string(A::name), backend,
            [prepare](Workspace& workspace, const std::any& shapes) -> std::unique_ptr<AnyJob> {
              return prepare(dynamic_cast<BackendWorkspace&>(workspace),
                             std::any_cast<const typename A::Input&>(shapes));
            }};
  }
};

}  // namespace gpuduel
