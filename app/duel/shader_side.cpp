#include "duel/activity.hpp"
#include "duel/shader/shader_pass.hpp"
#include "duel/side.hpp"

namespace gpuduel::app::duel {
namespace {

gl::TextureSpec spec_of(const Field& field) {
  return {.name = field.name,
          .shape = field.shape(),
          .packing = {.channels = field.format.channels},
          .channels_last = true,
          .precision = field.format.precision,
          .filter = field.filter,
          .wrap = field.wrap,
          .rectangle = field.is_rectangle};
}

class ShaderSide final : public Side {
 public:
  ShaderSide(gl::Workspace& gpu, const Duel& duel) : Side(duel), textures_(duel.fields.size()) {
    for (int field = 0; field < std::ssize(duel.fields); ++field) {
      const gl::TextureSpec spec = spec_of(duel.fields[field]);
      for (int copy = 0; copy < copies_of(field); ++copy)
        textures_[field].push_back(copy == 0 ? gpu.input(spec) : gpu.output(spec));
    }
    for (const Pass& pass : duel.passes) {
      labels_.push_back("the shader " + pass.shader.request.fragment.string());
      begin_activity(labels_.back(), 0);  // A driver's compiler can crash too.
      programs_.emplace_back(gpu, pass.shader, duel.size_of(pass).width, duel.size_of(pass).height);
    }
  }

  Array<float> download(int field) const override {
    return textures_[field][present(field)].download<float>();
  }

 private:
  void upload_copy_0(int field, const Array<float>& values) override {
    textures_[field].front().upload(values);
  }

  void write_targets(const Moment& moment) override {
    const Pass& pass = duel().passes[moment.pass];
    gl::Targets into(std::initializer_list<std::reference_wrapper<const gl::Texture>>{});
    for (const int field : pass.targets) into.textures.emplace_back(textures_[field][next(field)]);
    std::vector<gl::Binding> sampled;
    for (const ShaderSampler& sampler : pass.shader.samplers) {
      const int field = pass.inputs.at(sampler.name);
      sampled.push_back({sampler.name, textures_[field][present(field)]});
    }
    begin_activity(labels_[moment.pass], moment.step);
    programs_[moment.pass].draw(into, sampled, moment.step);
  }

  std::vector<std::vector<gl::Texture>> textures_;
  std::vector<ShaderPass> programs_;
  std::vector<std::string> labels_;
};

}  // namespace

std::unique_ptr<Side> make_shader_side(Workspace& workspace, const Duel& duel) {
  return std::make_unique<ShaderSide>(dynamic_cast<gl::Workspace&>(workspace), duel);
}

}  // namespace gpuduel::app::duel
