// CUDA-OpenGL interop. This header needs neither CUDA's headers nor OpenGL's.
#pragma once

#include <functional>

#include <gpuduel/device.hpp>

namespace gpuduel::cuda::inline on_gpu {

/// Copies an array of 32-bit values into a texture, inside the GPU. A list fills it row after row.
using TextureWriter = std::function<void(const DeviceArray& source)>;

/// `texture` is a GL_TEXTURE_2D with one 32-bit channel. It and `gpu` must outlive the writer, and its
/// context must be current whenever the writer is called or destroyed. Throws DeviceError if the context is
/// on another GPU.
TextureWriter share_gl_texture(Device& gpu, unsigned texture);

}  // namespace gpuduel::cuda::inline on_gpu
