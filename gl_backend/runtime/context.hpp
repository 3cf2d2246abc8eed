#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <gpuduel/device.hpp>
#include <gpuduel/gl/workspace.hpp>

#include "core/assumptions.hpp"
#include "runtime/backlog.hpp"
#include "runtime/borrowed_state.hpp"
#include "runtime/health.hpp"
#include "runtime/linked_program.hpp"
#include "runtime/platform.hpp"

namespace gpuduel::gl {

/// An OpenGL device.
class Context final : public Device, public ChecksAssumptions {
 public:
  explicit Context(std::unique_ptr<Platform> platform, Profile profile = Profile::core);
  ~Context() override;

  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<gpuduel::Workspace> make_workspace() override;
  std::optional<double> time(const std::function<void()>& work) override;
  void flush_caches() override;
  std::optional<Probe> make_probe(Ceiling ceiling, gpuduel::Workspace& workspace) override;
  std::vector<BrokenAssumption> broken_assumptions() override;

  /// Whether passes run as compute dispatches.
  bool is_wide() const { return is_wide_; }
  int max_side() const { return max_side_; }
  Health& health() const { return objects_->health; }
  Backlog& backlog() const { return objects_->backlog; }

  void bind_no_vertices() const { glBindVertexArray(objects_->no_vertices.name()); }

  /// Compiles each distinct text once.
  std::shared_ptr<const LinkedProgram> link(const ProgramSpec& spec, int fold);

 private:
  /// What must be freed while the context is current.
  struct Objects {
    ContextMark mark;
    Health health;
    Backlog backlog;
    Object no_vertices = Object::vertex_array();
    Object start = Object::query();
    Object stop = Object::query();
    std::map<std::string, std::shared_ptr<const LinkedProgram>> programs;
    std::unique_ptr<Workspace> flush_workspace;
    Probe flush;
  };

  void enter() override;
  void leave() noexcept override;

  std::unique_ptr<Platform> platform_;
  bool is_wide_;
  DeviceInfo info_;
  int max_side_ = 0;
  std::unique_ptr<Objects> objects_;
  std::optional<BorrowedState> owners_state_;
};

}  // namespace gpuduel::gl
