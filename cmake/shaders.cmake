# gpuduel_embed_shaders(TARGET FOLDER FUNCTION)
# Compiles the text of every shader under FOLDER into TARGET, as `const gpuduel::gl::ShaderFiles& FUNCTION()`.
function(gpuduel_embed_shaders target folder function)
  cmake_path(ABSOLUTE_PATH folder)
  file(GLOB_RECURSE shaders CONFIGURE_DEPENDS
    "${folder}/*.frag" "${folder}/*.vert" "${folder}/*.geom" "${folder}/*.glsl")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_shader_table.cmake")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders.cpp")
  add_custom_command(OUTPUT "${generated}"
    COMMAND ${CMAKE_COMMAND} "-Dfolder=${folder}" "-Dshaders=${shaders}" "-Dfunction=${function}"
            "-Doutput=${generated}" -P "${script}"
    DEPENDS ${shaders} "${script}" COMMENT "Embedding the shaders of ${target}" VERBATIM)
  target_sources(${target} PRIVATE "${generated}")
endfunction()
