find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)
find_program(GPUDUEL_GLAD glad REQUIRED)

# glad opens libEGL at run time, so the program starts on machines that have none.
set(glad "${CMAKE_CURRENT_BINARY_DIR}/glad")
set(extensions GL_ARB_compute_shader GL_ARB_shader_image_load_store
  GL_ARB_pipeline_statistics_query GL_ARB_robustness GL_EXT_memory_object GL_NVX_gpu_memory_info
  EGL_EXT_device_base EGL_EXT_device_enumeration EGL_EXT_device_query
  EGL_EXT_platform_base EGL_EXT_platform_device EGL_NV_device_cuda)
list(JOIN extensions "," extensions)
add_custom_command(OUTPUT "${glad}/src/gl.c" "${glad}/src/egl.c" "${glad}/include/glad/gl.h" "${glad}/include/glad/egl.h"
  COMMAND ${GPUDUEL_GLAD} --quiet --reproducible --out-path "${glad}" --api gl:core=4.1,egl=1.5
          --extensions ${extensions} c --loader
  COMMENT "Generating glad" VERBATIM)
add_library(gpuduel_glad STATIC "${glad}/src/gl.c" "${glad}/src/egl.c")
target_include_directories(gpuduel_glad SYSTEM PUBLIC "${glad}/include")
target_link_libraries(gpuduel_glad PRIVATE ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS runtime/*.cpp primitives/*.cpp)
add_library(gpuduel_gl STATIC ${sources})
add_library(gpuduel::gl ALIAS gpuduel_gl)
gpuduel_add_variants(gpuduel_gl gpuduel::gl gl_backend/algorithms cpp cpp)
gpuduel_embed_shaders(gpuduel_gl "${PROJECT_SOURCE_DIR}/shaders" gpuduel::gl::builtin_shaders)
target_include_directories(gpuduel_gl PUBLIC include PRIVATE .)
target_link_libraries(gpuduel_gl PUBLIC gpuduel::common glm::glm PRIVATE gpuduel_internals gpuduel_glad glfw)
