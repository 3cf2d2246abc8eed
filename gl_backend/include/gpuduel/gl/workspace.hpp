#pragma once

#include <map>
#include <memory>
#include <string>

#include <gpuduel/device.hpp>
#include <gpuduel/gl/pass.hpp>
#include <gpuduel/gl/shader_files.hpp>
#include <gpuduel/gl/texture.hpp>
#include <gpuduel/job.hpp>
#include <gpuduel/workspace.hpp>

namespace gpuduel::gl {

class Context;
class Framebuffers;
class LinkedProgram;
class Workspace;

/// Each becomes a `#define` under the shader's `#version` line.
using Defines = std::map<std::string, Index>;

/// Shaders may `#include "path"` any of their own files and any built-in one.
struct ProgramSpec {
  /// Empty in a program that only captures.
  std::string fragment;
  Defines defines;
  /// This one covers the target.
  std::string vertex = "runtime/cover.vert";
  std::string geometry;
  const ShaderFiles* files = &builtin_shaders();
  /// The 32-bit output of the vertex or geometry shader that Program::capture records.
  std::string captured;
};

class Program {
 public:
  Program(Workspace& workspace, std::shared_ptr<const LinkedProgram> linked)
      : workspace_(&workspace), linked_(std::move(linked)) {}

  void draw(const Pass& pass) const;

  /// Draws, waits, and returns how many fragments were neither discarded nor hidden: an occlusion query.
  Index count(const Pass& pass) const;

  /// Transform feedback: draws the pass's points without rasterising them, waits, and returns how many came
  /// out of the shaders. Their words go to the target in order, after the `first` that earlier captures put
  /// there. What follows them is undefined.
  Index capture(const Pass& pass, Index first = 0) const;

 private:
  Workspace* workspace_;
  std::shared_ptr<const LinkedProgram> linked_;
};

/// Through this a GL job allocates its textures and compiles its programs.
class Workspace final : public gpuduel::Workspace {
 public:
  explicit Workspace(Context& context);
  ~Workspace() override;

  // These throw Unsupported for a shape past the device's largest texture.
  Texture input(const TextureSpec& spec) { return allocate(spec, Role::input); }
  Texture output(const TextureSpec& spec) { return allocate(spec, Role::output); }
  Texture scratch(const TextureSpec& spec) { return allocate(spec, Role::scratch); }

  /// The front has the given role.
  PingPong ping_pong(const TextureSpec& spec, Role role = Role::scratch);

  /// 32-bit float depths, which a later pass can sample.
  Texture depth_buffer(const std::string& name, const Shape& shape);

  /// A compile error is a DeviceError that shows the file, the line and its text.
  Program program(const ProgramSpec& spec);
  Program program(const char* fragment, const Defines& defines = {});

  /// Copies between two textures of one size and format.
  void copy(const Texture& to, const Texture& from);

  /// The longest side of a texture.
  int max_side() const;

  /// The texels in a row of every list, and the FOLD of the shaders: 1,024 for a job whose lists all fit that
  /// way, and otherwise max_side().
  int fold() const { return fold_; }

  void lay_out(const std::function<void()>& build) override;
  void finish() override;

 private:
  friend class Program;

  Texture allocate(const TextureSpec& spec, Role role, bool is_depth = false);
  Index draw(const LinkedProgram& program, const Pass& pass, bool counts);
  Index capture(const LinkedProgram& program, const Pass& pass, Index first);

  Context& context_;
  int fold_;
  std::unique_ptr<Framebuffers> framebuffers_;
};

/// Whether Filter::linear weighs texels exactly, as llvmpipe does. GPUs round their weights to 1/256.
bool has_exact_filter_weights(Device& device);

inline constexpr VariantMaker<Workspace> variant{"gl"};

}  // namespace gpuduel::gl
