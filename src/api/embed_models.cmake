# Writes model files into a C++ source, each under its name in the namespace samepulse::embedded:
# safetensors as the plain arrays of an nn::Model, and XGBoost's JSON as text. It is CMake alone, so
# that a cross build needs no program for the host, and the library no JSON parser.
# Usage: cmake -DNAMES=kGuard...;kMatch... -DFILES=FILE;FILE -DOUTPUT=FILE.cpp [-DFIRMWARE=ON]
#   -P embed_models.cmake
cmake_minimum_required(VERSION 3.25)

# Sets `out` to a list of little-endian words of 8 or 32 bits, in hexadecimal.
function(read_words out bits path offset bytes)
  file(READ "${path}" hex OFFSET ${offset} LIMIT ${bytes} HEX)
  if(bits EQUAL 8)
    string(REGEX REPLACE "(..)" "0x\\1;" words "${hex}")
  else()
    string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1;" words "${hex}")
  endif()
  list(POP_BACK words)
  set(${out} "${words}" PARENT_SCOPE)
endfunction()

# A cache line, where there is a cache.
set(alignment 64)
if(FIRMWARE)
  set(alignment 4)
endif()

set(source "#include <array>\n#include <bit>\n#include <cstdint>\n")
string(APPEND source "#include \"core/nn/model.hpp\"\nnamespace samepulse::embedded {\n")
foreach(model path IN ZIP_LISTS NAMES FILES)
  if(model MATCHES "Json$")
    file(READ "${path}" text)
    string(APPEND source "extern const char* const ${model} = R\"json(${text})json\";\n")
    continue()
  endif()
  read_words(header_size 32 "${path}" 0 4)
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
    # Only measuring asks whom a model was trained on.
    if(FIRMWARE AND name MATCHES "^training[.]")
      continue()
    endif()
    string(JSON entry GET "${header}" "${name}")
    string(JSON type GET "${entry}" dtype)
    string(JSON shape GET "${entry}" shape)
    string(JSON begin GET "${entry}" data_offsets 0)
    string(JSON end GET "${entry}" data_offsets 1)
    if(NOT type MATCHES "^(F32|I8)$" OR NOT name MATCHES "^[A-Za-z0-9_.]+$")
      message(FATAL_ERROR "${path}: tensor '${name}' is not F32 or I8, or has an odd name")
    endif()
    string(SUBSTRING ${type} 1 -1 bits)
    set(element float)
    set(arrays ${model}${i})
    if(type STREQUAL I8)
      set(element std::int8_t)
      set(arrays "{}, ${arrays}")
    endif()
    string(REGEX MATCHALL "[0-9]+" shape "${shape}")
    list(JOIN shape "*" size)
    list(JOIN shape "," shape)
    math(EXPR bytes "${end} - ${begin}")
    math(EXPR begin "8 + ${header_size} + ${begin}")
    read_words(words ${bits} "${path}" ${begin} ${bytes})
    list(JOIN words "U,\n" words)
    # A tensor that is cut short, or whose shape and size disagree, doesn't compile.
    string(APPEND source
      "constexpr std::size_t ${model}Shape${i}[] = {${shape}};\n"
      "constexpr std::uint${bits}_t ${model}Bits${i}[] = {${words}U};\n"
      "alignas(${alignment}) constexpr auto ${model}${i} =\n"
      "    std::bit_cast<std::array<${element}, ${size}>>(${model}Bits${i});\n")
    string(APPEND tensors "{\"${name}\", ${model}Shape${i}, ${arrays}},\n")
  endforeach()
  string(APPEND source "constexpr nn::Tensor ${model}Tensors[] = {${tensors}};\n"
    "extern constinit const nn::Model ${model}{\"${kind}\", ${model}Tensors};\n")
endforeach()
file(WRITE "${OUTPUT}" "${source}}\n")
