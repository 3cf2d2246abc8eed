# The viewer is optional. Without it, the `view` command says what is missing.
option(GPUDUEL_VIEWER "Build the viewer when Dear ImGui is found" ON)
find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)
find_path(GPUDUEL_IMGUI_HEADERS backends/imgui_impl_glfw.h PATH_SUFFIXES imgui)
# Static ones: a shared ImGui needs libGL, and the program must start without. Debian's leaves its fonts to stb.
find_library(GPUDUEL_IMGUI libimgui.a)
find_library(GPUDUEL_STB libstb.a)
set(imgui ${GPUDUEL_IMGUI} ${GPUDUEL_STB} glfw)
list(FILTER imgui EXCLUDE REGEX NOTFOUND)

# Packages of ImGui differ in which backends they build.
set(imgui_links OFF)
if(GPUDUEL_VIEWER AND GPUDUEL_IMGUI_HEADERS AND GPUDUEL_IMGUI)
  try_compile(imgui_links
    SOURCE_FROM_CONTENT imgui.cpp "void ImGui_ImplGlfw_Shutdown(); int main() { ImGui_ImplGlfw_Shutdown(); }"
    NO_CACHE LINK_LIBRARIES ${imgui})
endif()
if(NOT imgui_links)
  message(STATUS "gpuduel: building without the viewer, which needs Dear ImGui and its GLFW backend (libimgui-dev)")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gpuduel_viewer STATIC ${sources})
gpuduel_embed_shaders(gpuduel_viewer shaders gpuduel::viewer::shaders)
target_include_directories(gpuduel_viewer PRIVATE .. "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/gl_backend")
target_include_directories(gpuduel_viewer SYSTEM PRIVATE "${GPUDUEL_IMGUI_HEADERS}")
target_compile_definitions(gpuduel_viewer PRIVATE GPUDUEL_HAS_CUDA=$<BOOL:${GPUDUEL_HAS_CUDA}>)
target_compile_options(gpuduel_viewer PRIVATE -O1)  # The devices do the work.
target_link_libraries(gpuduel_viewer PRIVATE gpuduel::gl gpuduel_internals gpuduel_glad ${imgui})
if(GPUDUEL_HAS_CUDA)
  target_link_libraries(gpuduel_viewer PRIVATE gpuduel::cuda)
endif()
