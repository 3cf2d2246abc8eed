#include <gpuduel/algorithms/map.hpp>
#include <gpuduel/gl.hpp>

namespace gpuduel::gl {
namespace {

template <int channels>
class MapJob final : public Job<Map> {
 public:
  MapJob(Workspace& gpu, const Input& shapes)
      : scale_(shapes.scale),
        a_(gpu.input(list("a", shapes))),
        b_(gpu.input(list("b", shapes))),
        values_(gpu.output(list("values", shapes))),
        apply_(gpu.program("map/apply.frag", {{"OP", static_cast<Index>(shapes.op)}})) {}

  void upload(const Input& input) override {
    a_.upload(input.a);
    b_.upload(input.b);
  }

  void compute() override {
    apply_.draw({.into = values_, .textures = {{"a", a_}, {"b", b_}}, .uniforms = {{"scale", scale_}}});
  }

  Output download() override { return {.values = values_.download<float>()}; }

 private:
  static TextureSpec list(const char* name, const Input& shapes) {
    return {.name = name, .shape = {shapes.a.size()}, .packing = {.channels = channels}};
  }

  float scale_;
  Texture a_;
  Texture b_;
  Texture values_;
  Program apply_;
};

}  // namespace

void add_map(Registry& registry) {
  const std::vector<std::string> sources{"shaders/map/apply.frag", "gl_backend/algorithms/map.cpp"};
  registry.add(variant.job<MapJob<1>>({"textbook", "a fragment for each value", sources}));
  registry.add(variant.job<MapJob<4>>({"tuned", "four values a texel", sources}));
}

}  // namespace gpuduel::gl
