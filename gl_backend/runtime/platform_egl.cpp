// A context with no window, no display server and no surface.
#include <glad/egl.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include <gpuduel/error.hpp>
#include <gpuduel/reference.hpp>

#include "runtime/platform.hpp"

namespace gpuduel::gl {
namespace {

[[noreturn]] void fail(std::string_view call, EGLint error = eglGetError()) {
  throw DeviceError(fmt::format("{} failed with error {:#x}", call, error));
}

/// EGL's idea of the current API belongs to the thread, and so to the caller.
class DesktopApi {
 public:
  DesktopApi() { eglBindAPI(EGL_OPENGL_API); }
  ~DesktopApi() { eglBindAPI(callers_); }
  DesktopApi(const DesktopApi&) = delete;
  DesktopApi& operator=(const DesktopApi&) = delete;

 private:
  EGLenum callers_ = eglQueryAPI();
};

EGLContext create_context(EGLDisplay display, Profile profile, std::vector<EGLint> attributes) {
  const EGLint mask = profile != Profile::compatibility ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                                        : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
  attributes.insert(attributes.end(),
                    {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, minor_version_of(profile),
                     EGL_CONTEXT_OPENGL_PROFILE_MASK, mask, EGL_NONE});
  return eglCreateContext(display, nullptr, EGL_NO_CONTEXT, attributes.data());
}

class Headless final : public Platform {
 public:
  // The display is never terminated: there is one for each device, shared by the whole process.
  Headless(EGLDeviceEXT device, Profile profile)
      : display_(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr)) {
    if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE) fail("eglInitialize");
    if (gladLoaderLoadEGL(display_) < GLAD_MAKE_VERSION(1, 4)) throw DeviceError("EGL is older than 1.4");
    const DesktopApi api;
    // Unless asked, a driver says nothing when it resets the GPU, and goes on with the textures spoilt.
    context_ = create_context(display_, profile,
                              {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET});
    if (context_ == EGL_NO_CONTEXT) context_ = create_context(display_, profile, {});
    if (context_ == EGL_NO_CONTEXT)
      fail(fmt::format("eglCreateContext for OpenGL 4.{}", minor_version_of(profile)));
  }

  ~Headless() override { eglDestroyContext(display_, context_); }

  const char* name() const override { return "EGL"; }
  Loader loader() const override { return eglGetProcAddress; }

  void enter() override {
    callers_ = {eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW), eglGetCurrentSurface(EGL_READ),
                eglGetCurrentContext()};
    if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE) return;
    const EGLint error = eglGetError();
    // NVIDIA calls a lost context a bad one.
    if (error == EGL_CONTEXT_LOST || error == EGL_BAD_CONTEXT) throw DeviceError(context_lost_text);
    fail("eglMakeCurrent (if this thread has a GLX context, release it or use gl::adopt_current_context)",
         error);
  }

  void leave() noexcept override {
    {
      const DesktopApi api;
      eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    if (callers_.context != EGL_NO_CONTEXT)
      eglMakeCurrent(callers_.display, callers_.draw, callers_.read, callers_.context);
  }

 private:
  struct Current {
    EGLDisplay display;
    EGLSurface draw;
    EGLSurface read;
    EGLContext context;
  };

  EGLDisplay display_;
  EGLContext context_;
  Current callers_{};
};

bool has_extension(EGLDeviceEXT device, std::string_view name) {
  const char* const extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
  return extensions != nullptr && std::string_view(extensions).find(name) != std::string_view::npos;
}

bool is_software(EGLDeviceEXT device) { return has_extension(device, "EGL_MESA_device_software"); }

std::optional<int> cuda_number(EGLDeviceEXT device) {
  EGLAttrib number = -1;
  if (has_extension(device, "EGL_NV_device_cuda"))
    eglQueryDeviceAttribEXT(device, EGL_CUDA_DEVICE_NV, &number);
  return number < 0 ? std::nullopt : std::optional(static_cast<int>(number));
}

std::vector<EGLDeviceEXT> list_devices() {
  static const bool loaded = gladLoaderLoadEGL(EGL_NO_DISPLAY) != 0;
  if (!loaded) throw DeviceError("libEGL.so.1 is missing");
  if (eglQueryDevicesEXT == nullptr || eglQueryDeviceStringEXT == nullptr ||
      eglGetPlatformDisplayEXT == nullptr) {
    throw DeviceError("libEGL has no driver that can list devices");
  }
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  if (eglQueryDevicesEXT(static_cast<EGLint>(devices.size()), devices.data(), &count) == EGL_FALSE ||
      count == 0) {
    throw DeviceError("EGL has no devices");
  }
  devices.resize(count);
  return devices;
}

}  // namespace

std::vector<Candidate> headless_candidates() {
  std::vector<EGLDeviceEXT> devices = list_devices();
  std::ranges::sort(devices, {}, [listed = devices](EGLDeviceEXT device) {
    const std::optional<int> number = cuda_number(device);
    return std::tuple(is_software(device), !number, number,
                      std::ranges::find(listed, device) - listed.begin());
  });
  std::vector<Candidate> candidates;
  candidates.reserve(devices.size());
  for (EGLDeviceEXT device : devices) {
    candidates.push_back({.number = cuda_number(device).value_or(static_cast<int>(candidates.size())),
                          .open = [device](Profile profile) {
                            // llvmpipe flushes subnormals in fragments, but its compute threads keep the mode
                            // of whoever made the first context.
                            const FloatMode of_its_threads(is_software(device) ? Subnormals::flush
                                                                               : Subnormals::keep);
                            return std::make_unique<Headless>(device, profile);
                          }});
  }
  return candidates;
}

}  // namespace gpuduel::gl
