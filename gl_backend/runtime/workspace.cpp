#include <gpuduel/gl/workspace.hpp>

#include <array>

#include "core/capacity.hpp"
#include "runtime/context.hpp"
#include "runtime/draws.hpp"
#include "runtime/framebuffers.hpp"
#include "runtime/storage.hpp"
#include "runtime/wide_pass.hpp"

namespace gpuduel::gl {
namespace {

void set_switch(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

void set_fixed_functions(const Pass& pass) {
  constexpr std::array<GLenum, 4> equations{GL_FUNC_ADD, GL_FUNC_ADD, GL_MIN, GL_MAX};
  set_switch(GL_BLEND, pass.blend != Blend::replace);
  glBlendEquation(equations.at(static_cast<std::size_t>(pass.blend)));
  glBlendFunc(GL_ONE, GL_ONE);

  set_switch(GL_DEPTH_TEST, pass.depth.has_value());
  if (pass.depth) glDepthFunc(pass.depth->keep == DepthTest::less ? GL_LESS : GL_GREATER);

  const GLboolean writes = pass.writes_colour ? GL_TRUE : GL_FALSE;
  glColorMask(writes, writes, writes, writes);
  glEnable(GL_SCISSOR_TEST);
}

/// Feeds a program's attributes for as long as it lives.
class FedAttributes {
 public:
  FedAttributes(const LinkedProgram& program, const Pass& pass, const Context& context)
      : inputs_(program.vertex_inputs()), context_(context) {
    if (inputs_ != nullptr) inputs_->bind(pass, program.path());
  }
  ~FedAttributes() {
    if (inputs_ != nullptr) context_.bind_no_vertices();
  }
  FedAttributes(const FedAttributes&) = delete;
  FedAttributes& operator=(const FedAttributes&) = delete;

 private:
  VertexInputs* inputs_;
  const Context& context_;
};

void submit(const LinkedProgram& program, const Pass& pass, const Draw& draw, const Context& context) {
  context.health().expect(pass.points ? draw.count : 2 * draw.count);
  glScissor(draw.region.x, draw.region.y, draw.region.width, draw.region.height);
  if (pass.points) {
    glDrawArrays(GL_POINTS, static_cast<GLint>(draw.first), static_cast<GLsizei>(draw.count));
  } else {
    program.set_first_instance(draw.first);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(draw.count));
  }
  context.backlog().add(draw.turns);
}

/// Waits for the draws that `submit_draws` makes, and returns what a query of this kind counted.
template <class Submit>
Index counted(GLenum kind, const LinkedProgram& program, const Submit& submit_draws) {
  const Object query = Object::query();
  glBeginQuery(kind, query.name());
  submit_draws();
  glEndQuery(kind);
  glFinish();  // As before a download: no read is trusted to wait for a long queue.
  GLuint count = 0;
  glGetQueryObjectuiv(query.name(), GL_QUERY_RESULT, &count);
  check_errors(program.path());  // Before a job steers by the count.
  return count;
}

/// Returns how many fragments passed, if it `counts` them.
Index rasterise(const LinkedProgram& program, const Pass& pass, const Region& region, bool counts,
                const Context& context) {
  const std::vector<Draw> draws = cut_into_draws(pass, region);
  program.use(pass);
  const FedAttributes attributes(program, pass, context);
  set_fixed_functions(pass);
  Index count = 0;
  for (const Draw& draw : draws) {
    if (counts) {
      count += counted(GL_SAMPLES_PASSED, program, [&] { submit(program, pass, draw, context); });
    } else {
      submit(program, pass, draw, context);
    }
    if (draws.size() > 1) glFlush();  // A watchdog times whatever is sent together.
  }
  return count;
}

}  // namespace

void Program::draw(const Pass& pass) const { workspace_->draw(*linked_, pass, false); }
Index Program::count(const Pass& pass) const { return workspace_->draw(*linked_, pass, true); }
Index Program::capture(const Pass& pass, Index first) const {
  return workspace_->capture(*linked_, pass, first);
}

Workspace::Workspace(Context& context)
    : context_(context), fold_(context.max_side()), framebuffers_(std::make_unique<Framebuffers>()) {}
Workspace::~Workspace() = default;

int Workspace::max_side() const { return context_.max_side(); }

/// Fragments are shaded in small squares, which a list of a few long rows would leave mostly empty.
void Workspace::lay_out(const std::function<void()>& build) {
  fold_ = 1024;
  try {
    build();
  } catch (const ListTooLong&) {
    fold_ = max_side();
    build();
  }
}

Texture Workspace::allocate(const TextureSpec& spec, Role role, bool is_depth) {
  require_preparing("allocate");
  const Layout layout(spec, fold_, max_side());
  const Index bytes = layout.bytes() * (spec.captures ? 2 : 1);
  require_capacity(*this, spec.name, static_cast<double>(bytes), context_.info());
  auto storage = std::make_shared<Storage>(spec, role, is_depth, layout);
  track(storage);
  storage->on_fill([this, filled = storage.get()] {
    dispatched(
        [&] { return Dispatch{"fill", {filled->layout().width(), filled->layout().height(), 1}, {filled}}; });
  });
  return Texture(std::move(storage));
}

PingPong Workspace::ping_pong(const TextureSpec& spec, Role role) {
  TextureSpec back = spec;
  back.name = "next " + spec.name;
  return {allocate(spec, role), scratch(back)};
}

Texture Workspace::depth_buffer(const std::string& name, const Shape& shape) {
  return allocate({.name = name, .shape = shape}, Role::scratch, true);
}

Program Workspace::program(const ProgramSpec& spec) {
  require_preparing("compile");
  return {*this, context_.link(spec, fold_)};
}

Program Workspace::program(const char* fragment, const Defines& defines) {
  return program(ProgramSpec{.fragment = fragment, .defines = defines});
}

void Workspace::copy(const Texture& to, const Texture& from) {
  to.storage().copy_from(from.storage());
  dispatched([&] { return Dispatch{"copy", {to.width(), to.height(), 1}, {&to.storage()}}; });
}

Index Workspace::draw(const LinkedProgram& program, const Pass& pass, bool counts) {
  const std::vector<const Storage*> targets = attachments_of(pass);
  const Layout& size = targets.front()->layout();
  const Region region = pass.region.value_or(Region{.width = size.width(), .height = size.height()});
  Index count = 0;
  if (context_.is_wide()) {
    require_only_shading(program, pass, counts);
    dispatch_pass(program, pass, region, context_);
  } else {
    framebuffers_->bind(pass);
    glViewport(0, 0, size.width(), size.height());
    count = rasterise(program, pass, region, counts, context_);
  }

  dispatched([&] {
    using Extent = std::array<Index, 3>;
    return Dispatch{.program = program.path(),
                    .extent = pass.points ? Extent{*pass.points, 1, 1}
                                          : Extent{region.width, region.height, pass.instances},
                    .written = {targets.begin(), targets.end()}};
  });
  return count;
}

Index Workspace::capture(const LinkedProgram& program, const Pass& pass, Index first) {
  if (!pass.points) throw std::logic_error("a capture needs points");
  if (context_.is_wide()) require_only_shading(program, pass, true);
  const Storage& target = *attachments_of(pass).front();
  if (first >= element_count(target.info().shape)) return 0;  // OpenGL refuses an empty range.
  const std::vector<Draw> draws = cut_into_draws(pass, {.width = 1, .height = 1});

  framebuffers_->bind(pass);  // Nothing is rasterised, but a draw needs one all the same.
  program.use(pass);
  const FedAttributes attributes(program, pass, context_);
  target.bind_capture_buffer(first);
  const Index count = counted(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, program, [&] {
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    for (const Draw& draw : draws) {
      submit(program, pass, draw, context_);
      glFlush();
    }
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
  });
  target.take_captured(first, count);

  dispatched([&] { return Dispatch{program.path(), {*pass.points, 1, 1}, {&target}}; });
  return count;
}

void Workspace::finish() {
  glFinish();
  context_.health().check();
}

}  // namespace gpuduel::gl
