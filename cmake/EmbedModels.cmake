# Script: writes OUTPUT, a source file that holds every model file under MODELS.

file(GLOB paths RELATIVE ${MODELS} ${MODELS}/*/*.toml)
set(entries "")
foreach(path IN LISTS paths)
  cmake_path(GET path PARENT_PATH stage)
  cmake_path(GET path STEM name)
  file(READ ${MODELS}/${path} text)
  string(APPEND entries "      {\"${stage}\", \"${name}\", R\"model(${text})model\"},\n")
endforeach()

file(WRITE ${OUTPUT} "// Generated from inputs/models.
#include \"sim/models/built_in.hpp\"

std::span<const spur::BuiltInModel> spur::built_in_models() {
  static constexpr BuiltInModel models[] = {
${entries}  };
  return models;
}
")
