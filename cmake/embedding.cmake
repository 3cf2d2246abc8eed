# gpuduel_embed_shaders(TARGET FOLDER FUNCTION)
# Compiles the text of every shader under FOLDER into TARGET, as `const gpuduel::gl::ShaderFiles& FUNCTION()`.
function(gpuduel_embed_shaders target folder function)
  cmake_path(ABSOLUTE_PATH folder)
  file(GLOB_RECURSE shaders CONFIGURE_DEPENDS
    "${folder}/*.frag" "${folder}/*.vert" "${folder}/*.geom" "${folder}/*.glsl")
  gpuduel_detail_embed(${target} shaders "${folder}" ${function}
    gpuduel/gl/shader_files.hpp gpuduel::gl::ShaderFiles ${shaders})
endfunction()

# gpuduel_embed_sources(TARGET FOLDER FUNCTION patterns...)
# Compiles the text of the files under FOLDER that match a pattern, such as *.cu, into TARGET, as
# `const gpuduel::SourceFiles& FUNCTION()`. Registry::add_sources takes it, for reports to show the code.
function(gpuduel_embed_sources target folder function)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE patterns)
  file(GLOB files LIST_DIRECTORIES false CONFIGURE_DEPENDS ${patterns})
  gpuduel_detail_embed(${target} sources "${folder}" ${function} gpuduel/registry.hpp gpuduel::SourceFiles ${files})
endfunction()

function(gpuduel_detail_embed target what folder function header type)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_text_table.cmake")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${target}_${what}.cpp")
  add_custom_command(OUTPUT "${generated}"
    COMMAND ${CMAKE_COMMAND} "-Dfolder=${folder}" "-Dfiles=${ARGN}" "-Dfunction=${function}" "-Dheader=${header}"
            "-Dtype=${type}" "-Doutput=${generated}" -P "${script}"
    DEPENDS ${ARGN} "${script}" COMMENT "Embedding the ${what} of ${target}" VERBATIM)
  target_sources(${target} PRIVATE "${generated}")
endfunction()
