// The fields in CUDA's memory: rows of floats in every format, and texture objects for kernels that ask.
#include <cuda_fp16.h>

#include <cstring>
#include <optional>

#include <gpuduel/cuda.cuh>

#include "duel/kernels.hpp"
#include "duel/side.hpp"

namespace gpuduel::app::duel::inline GPUDUEL_TARGET {
namespace {

using cuda::Buffer;
using cuda::check;
using cuda::Span;
using gl::Precision;

/// Of the rows under a texture object.
constexpr Index pitch_alignment = 32;

__device__ float to_byte(float value) { return rintf(fminf(fmaxf(value, 0.0F), 1.0F) * 255.0F); }

__global__ void round_to_format(Span<float> values, Precision precision) {
  const Index i = cuda::thread_index();
  if (i >= values.size || __float_as_uint(values[i]) == poison_word) return;
  values[i] =
      precision == Precision::half ? __half2float(__float2half_rn(values[i])) : to_byte(values[i]) / 255.0F;
}

__global__ void pack_for_texture(Span<const float> values, Span<std::uint32_t> packed, Index row_length,
                                 Index pitch_bytes, Precision precision) {
  const Index i = cuda::thread_index();
  if (i >= values.size) return;
  unsigned char* const row = reinterpret_cast<unsigned char*>(packed.data) + i / row_length * pitch_bytes;
  const Index column = i % row_length;
  if (precision == Precision::full) reinterpret_cast<float*>(row)[column] = values[i];
  if (precision == Precision::half) reinterpret_cast<__half*>(row)[column] = __float2half_rn(values[i]);
  if (precision == Precision::byte) row[column] = static_cast<unsigned char>(to_byte(values[i]));
}

/// Channels that `from` lacks become 0, and alpha 1, as they do when a shader samples.
__global__ void change_channels(Span<const float> from, int from_channels, Span<float> to, int to_channels) {
  const Index i = cuda::thread_index();
  if (i >= to.size) return;
  const Index channel = i % to_channels;
  const float absent = channel == 3 ? 1.0F : 0.0F;
  to[i] = channel < from_channels ? from[i / to_channels * from_channels + channel] : absent;
}

void copy_channels(cuda::Workspace& gpu, const Buffer<float>& from, const Buffer<float>& to) {
#ifdef GPUDUEL_SIMULATED
  // The checker sees only the user's kernels and the runtime's calls, and must know that this is written.
  check(cudaMemset(to.data(), 0, to.size() * sizeof(float)), "cudaMemset");
#endif
  gpu.launch<change_channels>(cuda::thread_per(to.size()), from, static_cast<int>(from.shape().back()), to,
                              static_cast<int>(to.shape().back()));
}

int bits_of(Precision precision) { return 32 >> static_cast<int>(precision); }

class TextureObject {
 public:
  TextureObject(const Field& field, void* texels, Index pitch_bytes, Precision precision) {
    const auto bits = [&](int channel) { return channel < field.format.channels ? bits_of(precision) : 0; };
    const bool is_byte = precision == Precision::byte;
    cudaResourceDesc memory{};
    memory.resType = cudaResourceTypePitch2D;
    memory.res.pitch2D.devPtr = texels;
    memory.res.pitch2D.desc =
        cudaCreateChannelDesc(bits(0), bits(1), bits(2), bits(3),
                              is_byte ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindFloat);
    memory.res.pitch2D.width = field.size.width;
    memory.res.pitch2D.height = field.size.height;
    memory.res.pitch2D.pitchInBytes = pitch_bytes;

    cudaTextureDesc sampling{};
    sampling.addressMode[0] = field.wrap == gl::Wrap::repeat ? cudaAddressModeWrap : cudaAddressModeClamp;
    if (field.wrap == gl::Wrap::mirror) sampling.addressMode[0] = cudaAddressModeMirror;
    sampling.addressMode[1] = sampling.addressMode[0];
    sampling.filterMode = field.filter == gl::Filter::linear ? cudaFilterModeLinear : cudaFilterModePoint;
    sampling.readMode = is_byte ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    sampling.normalizedCoords = field.is_rectangle ? 0 : 1;
    check(cudaCreateTextureObject(&handle_, &memory, &sampling, nullptr),
          "the texture of '" + field.name + "'");
  }
  ~TextureObject() { cudaDestroyTextureObject(handle_); }
  TextureObject(const TextureObject&) = delete;
  TextureObject& operator=(const TextureObject&) = delete;

  cudaTextureObject_t handle() const { return handle_; }

 private:
  cudaTextureObject_t handle_ = 0;
};

/// A texture object lies right over a field's floats if it can. If their rows are not aligned, or if it is to
/// filter a narrow format as the hardware does, it lies over a packed copy.
class FieldMemory {
 public:
  FieldMemory(cuda::Workspace& gpu, const Field& field, int copy_count) : gpu_(gpu), field_(field) {
    for (int copy = 0; copy < copy_count; ++copy)
      copies_.push_back(copy == 0 ? gpu.input<float>(field.name, field.shape())
                                  : gpu.output<float>(field.name, field.shape()));
  }

  Buffer<float>& operator[](int copy) { return copies_[copy]; }

  void make_textures() {
    if (!textures_.empty()) return;
    if (field_.filter == gl::Filter::linear) stored_ = field_.format.precision;
    const Index row_bytes = row_length() * bits_of(stored_) / 8;
    pitch_bytes_ = round_up(row_bytes, pitch_alignment);
    if (stored_ == Precision::full && pitch_bytes_ == row_bytes) {
      for (const Buffer<float>& copy : copies_) add_texture(copy.data());
    } else {
      packed_ = gpu_.scratch<std::uint32_t>(field_.name + ", packed", {field_.size.height, pitch_bytes_ / 4});
      add_texture(packed_->data());
    }
  }

  cudaTextureObject_t texture_of(int copy) {
    if (!packed_) return textures_[copy]->handle();
    if (!is_packed_) {
      gpu_.launch<pack_for_texture>(cuda::thread_per(copies_[copy].size()), copies_[copy], *packed_,
                                    row_length(), pitch_bytes_, stored_);
    }
    is_packed_ = true;
    return textures_.front()->handle();
  }

  void note_change() { is_packed_ = false; }

 private:
  Index row_length() const { return Index{field_.size.width} * field_.format.channels; }
  void add_texture(void* texels) {
    textures_.push_back(std::make_unique<TextureObject>(field_, texels, pitch_bytes_, stored_));
  }

  cuda::Workspace& gpu_;
  const Field& field_;
  std::vector<Buffer<float>> copies_;
  std::optional<Buffer<std::uint32_t>> packed_;
  bool is_packed_ = false;
  Precision stored_ = Precision::full;
  Index pitch_bytes_ = 0;
  std::vector<std::unique_ptr<TextureObject>> textures_;
};

template <class T>
void store(Words& words, T value) {
  words.resize(sizeof(T) / 4);
  std::memcpy(words.data(), static_cast<const void*>(&value), sizeof(T));
}

/// An argument with its value for the next launch, and any memory that it needs of its own.
struct PreparedArgument : Argument {
  std::optional<Buffer<std::uint32_t>> list;
  std::optional<Buffer<float>> wider;
};

class KernelSide final : public Side {
 public:
  KernelSide(cuda::Workspace& gpu, const Duel& duel, Kernels& kernels)
      : Side(duel), gpu_(gpu), kernels_(kernels), arguments_(duel.passes.size()) {
    for (int field = 0; field < std::ssize(duel.fields); ++field)
      fields_.push_back(std::make_unique<FieldMemory>(gpu, duel.fields[field], copies_of(field)));
    for (int pass = 0; pass < std::ssize(duel.passes); ++pass) {
      const std::vector<KernelParameter>& parameters = duel.passes[pass].kernel->parameters;
      for (std::size_t i = 0; i < parameters.size(); ++i)
        arguments_[pass].push_back(prepared(kernels.arguments(pass)[i], parameters[i].name));
    }
  }

  void restart() override {
    Side::restart();
    for (const auto& field : fields_) field->note_change();
  }

  Array<float> download(int field) const override { return copy_of(field, present(field)).download(); }

 private:
  using Source = Argument::Source;

  const Buffer<float>& copy_of(int field, int copy) const { return (*fields_[field])[copy]; }

  PreparedArgument prepared(const Argument& wanted, const std::string& name) {
    PreparedArgument argument{wanted, {}, {}};
    if (argument.source == Source::texture) fields_[argument.field]->make_textures();
    if (argument.source == Source::stream) store(argument.words, gpu_.stream());
    if (argument.source == Source::list) {
      argument.list = gpu_.input<std::uint32_t>(name, {std::ssize(argument.words)});
      argument.list->upload(Array<std::uint32_t>(argument.words));
      store(argument.words, argument.list->data());
    }
    if (argument.wider_channels > 0) {
      const Size size = duel().fields[argument.field].size;
      argument.wider = gpu_.scratch<float>(name, {size.height, size.width, argument.wider_channels});
      store(argument.words, argument.wider->data());
    }
    return argument;
  }

  void update(PreparedArgument& argument, Index step) {
    const int field = argument.field;
    if (argument.wider) {
      if (argument.source == Source::field)
        copy_channels(gpu_, copy_of(field, present(field)), *argument.wider);
      return;
    }
    if (argument.source == Source::step)
      argument.words = words_of({static_cast<double>(step)}, argument.number);
    if (argument.source == Source::texture) store(argument.words, fields_[field]->texture_of(present(field)));
    if (argument.source == Source::field) store(argument.words, copy_of(field, present(field)).data());
    if (argument.source == Source::target) store(argument.words, copy_of(field, next(field)).data());
  }

  void upload_copy_0(int field, const Array<float>& values) override { (*fields_[field])[0].upload(values); }

  void write_targets(const Moment& moment) override {
    addresses_.clear();
    for (PreparedArgument& argument : arguments_[moment.pass]) {
      update(argument, moment.step);
      addresses_.push_back(argument.words.data());
    }
    const Pass& pass = duel().passes[moment.pass];
    kernels_.launch(moment, addresses_.data(), gpu_.stream());
    gpu_.library_call(pass.kernel->name, cudaSuccess);

    for (const PreparedArgument& argument : arguments_[moment.pass]) {
      if (argument.wider && argument.source == Source::target)
        copy_channels(gpu_, *argument.wider, copy_of(argument.field, next(argument.field)));
    }
    for (const int field : pass.targets) {
      fields_[field]->note_change();
      const Buffer<float>& written = copy_of(field, next(field));
      const Precision precision = duel().fields[field].format.precision;
      if (precision != Precision::full)
        gpu_.launch<round_to_format>(cuda::thread_per(written.size()), written, precision);
    }
  }

  cuda::Workspace& gpu_;
  Kernels& kernels_;
  std::vector<std::unique_ptr<FieldMemory>> fields_;
  /// By pass.
  std::vector<std::vector<PreparedArgument>> arguments_;
  std::vector<void*> addresses_;
};

}  // namespace

std::unique_ptr<Side> make_kernel_side(Workspace& workspace, const Duel& duel, Kernels& kernels) {
  return std::make_unique<KernelSide>(dynamic_cast<cuda::Workspace&>(workspace), duel, kernels);
}

}  // namespace gpuduel::app::duel::inline GPUDUEL_TARGET
