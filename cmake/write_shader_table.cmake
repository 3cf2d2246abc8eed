# Run at build time by gpuduel_embed_shaders.
set(entries "")
foreach(shader IN LISTS shaders)
  file(READ "${shader}" text)
  cmake_path(RELATIVE_PATH shader BASE_DIRECTORY "${folder}")
  string(APPEND entries "      {\"${shader}\", R\"glsl(${text})glsl\"},\n")
endforeach()

string(REGEX MATCH "^((.*)::)?([^:]+)$" unused "${function}")
set(definition "const gpuduel::gl::ShaderFiles& ${CMAKE_MATCH_3}() {
  static const gpuduel::gl::ShaderFiles files{
${entries}  };
  return files;
}
")
if(CMAKE_MATCH_2)
  set(definition "namespace ${CMAKE_MATCH_2} {\n${definition}}\n")
endif()
file(WRITE "${output}" "#include <gpuduel/gl/shader_files.hpp>\n\n${definition}")
