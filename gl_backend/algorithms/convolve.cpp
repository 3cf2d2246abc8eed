#include <gpuduel/algorithms/convolve.hpp>
#include <gpuduel/gl.hpp>

namespace gpuduel::gl {
namespace {

template <int channels>
class ConvolveJob final : public Job<Convolve> {
 public:
  ConvolveJob(Workspace& gpu, const Input& shapes)
      : taps_(shapes.taps),
        clamps_(shapes.boundary == Convolve::Boundary::clamp),
        values_(gpu.input({.name = "values", .shape = {shapes.values.size()}, .packing = packing})),
        sums_(gpu.output({.name = "values", .shape = {shapes.values.size()}, .packing = packing})),
        filter_(gpu.program(channels == 1 ? "convolve/values.frag" : "convolve/quads.frag",
                            {{"RADIUS", std::ssize(taps_) / 2}, {"CHANNELS", channels}})) {
    // The shaders index with an int, and look a filter's length past the end.
    if (values_.size() > (Index{1} << 31) - 512)
      throw Unsupported("convolve on OpenGL takes at most 2^31 - 512 values");
    taps_.resize(round_up(std::ssize(taps_), 4));
  }

  void upload(const Input& input) override { values_.upload(input.values); }

  void compute() override {
    if (values_.size() == 0) return;
    filter_.draw({.into = sums_,
                  .textures = {{"values", values_}},
                  .uniforms = {{"count", values_.size()}, {"clamps", clamps_}, {"taps", taps_}},
                  .turns = std::ssize(taps_)});
  }

  Output download() override { return {.values = sums_.download<float>()}; }

 private:
  static constexpr Packing packing{.channels = channels};

  std::vector<float> taps_;
  bool clamps_;
  Texture values_;
  Texture sums_;
  Program filter_;
};

}  // namespace

void add_convolve(Registry& registry) {
  const std::string filter = "shaders/convolve/filter.glsl";
  const std::string schedule = "gl_backend/algorithms/convolve.cpp";
  registry.add(variant.job<ConvolveJob<1>>(
      {"textbook", "a fragment for each output", {"shaders/convolve/values.frag", filter, schedule}}));
  registry.add(variant.job<ConvolveJob<4>>({"tuned",
                                            "four values a texel, through a sliding window",
                                            {"shaders/convolve/quads.frag", filter, schedule}}));
}

}  // namespace gpuduel::gl
