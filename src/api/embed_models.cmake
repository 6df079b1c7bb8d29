# Writes model files into a C++ source, each under its name in the namespace samepulse::embedded:
# safetensors as the plain arrays of an nn::Model, and XGBoost's JSON as text. It is CMake alone, so
# that a cross build needs no program for the host, and the library no JSON parser.
# Usage: cmake -DNAMES=kGuard...;kMatch... -DFILES=FILE;FILE -DOUTPUT=FILE.cpp -P embed_models.cmake
cmake_minimum_required(VERSION 3.25)

# Sets `out` to a list of little-endian 32-bit words, in hexadecimal.
function(read_words out path offset bytes)
  file(READ "${path}" hex OFFSET ${offset} LIMIT ${bytes} HEX)
  string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1;" words "${hex}")
  list(POP_BACK words)
  set(${out} "${words}" PARENT_SCOPE)
endfunction()

set(source "#include <array>\n#include <bit>\n#include <cstdint>\n")
string(APPEND source "#include \"core/nn/model.hpp\"\nnamespace samepulse::embedded {\n")
foreach(model path IN ZIP_LISTS NAMES FILES)
  if(model MATCHES "Json$")
    file(READ "${path}" text)
    string(APPEND source "extern const char* const ${model} = R\"json(${text})json\";\n")
    continue()
  endif()
  read_words(header_size "${path}" 0 4)
  math(EXPR header_size "${header_size}")
  file(READ "${path}" header OFFSET 8 LIMIT ${header_size})
  string(JSON kind ERROR_VARIABLE error GET "${header}" __metadata__ samepulse_kind)
  string(JSON version ERROR_VARIABLE error GET "${header}" __metadata__ samepulse_version)
  string(REGEX MATCH "Guard|Match" job ${model})
  string(TOLOWER ${job} wanted)
  if(NOT kind MATCHES "^${wanted}-[a-z]+$" OR NOT version STREQUAL "1")
    message(FATAL_ERROR "${path} is no ${wanted} model in safetensors, of format version 1")
  endif()

  string(JSON header REMOVE "${header}" __metadata__)
  string(JSON count LENGTH "${header}")
  math(EXPR last "${count} - 1")
  set(tensors "")
  foreach(i RANGE ${last})
    string(JSON name MEMBER "${header}" ${i})
    string(JSON entry GET "${header}" "${name}")
    string(JSON type GET "${entry}" dtype)
    string(JSON shape GET "${entry}" shape)
    string(JSON begin GET "${entry}" data_offsets 0)
    string(JSON end GET "${entry}" data_offsets 1)
    if(NOT type STREQUAL "F32" OR NOT name MATCHES "^[A-Za-z0-9_.]+$")
      message(FATAL_ERROR "${path}: tensor '${name}' is not F32, or has an odd name")
    endif()
    string(REGEX MATCHALL "[0-9]+" shape "${shape}")
    list(JOIN shape "*" size)
    list(JOIN shape "," shape)
    math(EXPR bytes "${end} - ${begin}")
    math(EXPR begin "8 + ${header_size} + ${begin}")
    read_words(words "${path}" ${begin} ${bytes})
    list(JOIN words "U,\n" words)
    # A tensor that is cut short, or whose shape and size disagree, doesn't compile.
    string(APPEND source
      "constexpr std::size_t ${model}Shape${i}[] = {${shape}};\n"
      "constexpr std::uint32_t ${model}Bits${i}[] = {${words}U};\n"
      "alignas(64) constexpr auto ${model}${i} =\n"
      "    std::bit_cast<std::array<float, ${size}>>(${model}Bits${i});\n")
    string(APPEND tensors "{\"${name}\", ${model}Shape${i}, ${model}${i}},\n")
  endforeach()
  string(APPEND source "constexpr nn::Tensor ${model}Tensors[] = {${tensors}};\n"
    "extern constinit const nn::Model ${model}{\"${kind}\", ${model}Tensors};\n")
endforeach()
file(WRITE "${OUTPUT}" "${source}}\n")
