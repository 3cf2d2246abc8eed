// The ways to get an OpenGL 4.1 context.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <gpuduel/gl/adopt.hpp>

namespace gpuduel::gl {

inline constexpr const char* context_lost_text =
    "OpenGL: the context was lost in a reset of the GPU; open the backend again";

/// Compatibility is for users' shaders, which may be older than the core profile. Wide is the core
/// profile with compute shaders, for gl-wide.
enum class Profile { core, compatibility, wide };

/// Of OpenGL 4.
constexpr int minor_version_of(Profile profile) { return profile == Profile::wide ? 3 : 1; }

class Platform {
 public:
  using Loader = GlFunction (*)(const char*);

  Platform() = default;
  virtual ~Platform() = default;
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;

  virtual const char* name() const = 0;
  virtual Loader loader() const = 0;

  /// Whether the context is the caller's own, who makes it current and has state in it.
  virtual bool is_borrowed() const { return false; }

  /// Makes the context current, and remembers the one that was.
  virtual void enter() = 0;
  virtual void leave() noexcept = 0;
};

struct Candidate {
  /// What `--device` calls it: the CUDA number of an NVIDIA GPU, else its place in the list.
  int number = 0;
  /// Throws DeviceError.
  std::function<std::unique_ptr<Platform>(Profile)> open;
};

/// NVIDIA GPUs in CUDA's order, then other hardware, then software. Throws DeviceError if EGL is missing.
std::vector<Candidate> headless_candidates();

/// Throws DeviceError if there is no display.
std::unique_ptr<Platform> open_hidden_window(Profile profile);

}  // namespace gpuduel::gl
