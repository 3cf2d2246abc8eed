#include "viewer/window.hpp"

#include <cfloat>
#include <deque>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>

#include <gpuduel/gl/adopt.hpp>

#include "viewer/viewer.hpp"

namespace gpuduel::viewer {
namespace {

[[noreturn]] void fail(const std::string& problem) {
  const char* description = nullptr;
  glfwGetError(&description);
  throw DeviceError(problem + " (" + (description == nullptr ? "GLFW failed" : description) +
                    "); `--frames N --screenshot FILE.png` needs none");
}

GLFWwindow* open_window(const std::string& title) {
  // GLFW is never terminated: the GL backend may have a window of its own.
  if (glfwInit() == GLFW_FALSE) fail("there is no display");
  glfwDefaultWindowHints();
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 1);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* const window =
      glfwCreateWindow(first_window_size.x, first_window_size.y, title.c_str(), nullptr, nullptr);
  if (window == nullptr) fail("this display has no window with OpenGL 4.1");
  glfwSetWindowSizeLimits(window, least_window_size.x, least_window_size.y, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  return window;
}

/// Hands the window's events to ImGui in their order, however slow the frames are. Left to itself, ImGui 1.86
/// samples the mouse and the keys once a frame, and so misses short presses and misplaces quick drags.
class Events {
 public:
  explicit Events(GLFWwindow* window) : window_(window) {
    ImGui_ImplGlfw_InitForOpenGL(window, false);
    glfwSetWindowUserPointer(window, this);
    glfwSetCursorPosCallback(window, [](GLFWwindow* from, double x, double y) {
      add(from, Kind::motion, [=] { ImGui::GetIO().MousePos = ImVec2(x, y); });
    });
    glfwSetCursorEnterCallback(window, [](GLFWwindow* from, int has_entered) {
      add(from, Kind::motion, [=] {
        if (!has_entered && !ImGui::IsAnyMouseDown()) ImGui::GetIO().MousePos = {-FLT_MAX, -FLT_MAX};
      });
    });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int modifiers) {
      if (button >= ImGuiMouseButton_COUNT) return;
      add(from, Kind::press, [=] {
        ImGui::GetIO().MouseDown[button] = action == GLFW_PRESS;
        of(from)->clicked_with_shift_ = (modifiers & GLFW_MOD_SHIFT) != 0;
      });
    });
    glfwSetScrollCallback(window, [](GLFWwindow* from, double, double notches) {
      add(from, Kind::wheel, [=] { ImGui::GetIO().MouseWheel += static_cast<float>(notches); });
    });
    glfwSetCharCallback(window, [](GLFWwindow* from, unsigned character) {
      add(from, Kind::text, [=] { ImGui::GetIO().AddInputCharacter(character); });
    });
    glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int scancode, int action, int modifiers) {
      if (action == GLFW_REPEAT) return;  // ImGui repeats a held key itself.
      const bool types = key < GLFW_KEY_ESCAPE && (modifiers & GLFW_MOD_CONTROL) == 0;
      add(from, types ? Kind::text : Kind::press,
          [=] { ImGui_ImplGlfw_KeyCallback(from, key, scancode, action, modifiers); });
    });
  }

  ~Events() {
    glfwSetWindowUserPointer(window_, nullptr);
    ImGui_ImplGlfw_Shutdown();
  }
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;

  bool are_waiting() const { return !waiting_.empty(); }
  /// Later versions of ImGui look at the keyboard as it is now, and not as it was at the click.
  bool clicked_with_shift() const { return clicked_with_shift_; }

  /// One frame's worth: a single press or release, or a run of events of another kind.
  void deliver() {
    if (waiting_.empty()) return;
    const Kind kind = waiting_.front().kind;
    do {
      waiting_.front().deliver();
      waiting_.pop_front();
    } while (kind != Kind::press && !waiting_.empty() && waiting_.front().kind == kind);
  }

 private:
  enum class Kind { motion, wheel, text, press };
  struct Event {
    Kind kind;
    std::function<void()> deliver;
  };

  static Events* of(GLFWwindow* window) { return static_cast<Events*>(glfwGetWindowUserPointer(window)); }

  static void add(GLFWwindow* window, Kind kind, std::function<void()> deliver) {
    if (Events* const events = of(window)) events->waiting_.push_back({kind, std::move(deliver)});
  }

  GLFWwindow* window_;
  std::deque<Event> waiting_;
  bool clicked_with_shift_ = false;
};

}  // namespace

Window::Window(const std::string& title)
    : window_(open_window(title), glfwDestroyWindow),
      device_(gl::adopt_current_context(glfwGetProcAddress)) {}

void Window::run(Viewer& viewer) {
  constexpr double shortest_frame = 1.0 / 60;
  constexpr int frames_to_settle = 2;  // ImGui shows some changes a frame late.
  GLFWwindow* const window = window_.get();
  Events events(window);
  glfwShowWindow(window);

  int quiet_frames = 0;
  double last_frame = glfwGetTime() - shortest_frame;
  do {
    quiet_frames = events.are_waiting() ? 0 : quiet_frames + 1;
    events.deliver();
    glm::ivec2 size;
    glm::ivec2 framebuffer_size;
    glfwGetWindowSize(window, &size.x, &size.y);
    glfwGetFramebufferSize(window, &framebuffer_size.x, &framebuffer_size.y);
    const double now = glfwGetTime();
    viewer.draw_frame(glm::max(size, least_window_size), now - std::exchange(last_frame, now),
                      events.clicked_with_shift());
    viewer.offscreen().copy_to_window(framebuffer_size);
    glfwSwapBuffers(window);

    glfwPollEvents();
    if (events.are_waiting()) continue;
    if (viewer.is_idle() && quiet_frames >= frames_to_settle) {
      glfwWaitEventsTimeout(1);
    } else if (const double spare = last_frame + shortest_frame - glfwGetTime(); spare > 0) {
      glfwWaitEventsTimeout(spare);  // Not every display makes a swap wait.
    }
  } while (glfwWindowShouldClose(window) == GLFW_FALSE && !viewer.is_done());
}

}  // namespace gpuduel::viewer
