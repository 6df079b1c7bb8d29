# libsamepulse: the core behind its public API, with the default models inside.
embed_models(default_models.cpp "kGuardModel;kMatchModel"
  ${SAMEPULSE_GUARD_MODEL} ${SAMEPULSE_MATCH_MODEL})

add_library(samepulse_api OBJECT c_api.cpp default_models.cpp engine.cpp events.cpp heap.cpp
  options.cpp ../io/models/model_file.cpp ../io/models/safetensors.cpp)
target_include_directories(samepulse_api PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(samepulse_api PRIVATE SAMEPULSE_VERSION="${PROJECT_VERSION}")

# The API takes a pulse, so the camera's part of the core stays out.
set(objects $<TARGET_OBJECTS:samepulse_api>
  "$<FILTER:$<TARGET_OBJECTS:samepulse_core>,EXCLUDE,/(camera|vision)/[^/]+$>")
add_library(samepulse_static STATIC ${objects})
add_library(samepulse_shared SHARED ${objects})

# What a C program lacks to link C++ objects.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
# Raise it when programs that were linked before can no longer run.
set(abi 1)

# Gives PREFIX_shared and PREFIX_static the file name lib`name`, and their names in samepulse::.
function(publish_library prefix name shared_name static_name description)
  foreach(kind shared static)
    set(library ${prefix}_${kind})
    set_target_properties(${library} PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${${kind}_name}
      LINKER_LANGUAGE CXX ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${library} PRIVATE hwy::hwy)
    add_library(samepulse::${${kind}_name} ALIAS ${library})
    add_dependencies(${library} samepulse_core)
    add_dependencies(programs ${library})
  endforeach()
  target_link_libraries(${prefix}_static INTERFACE ${runtime})
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  target_link_options(${prefix}_shared PRIVATE
    LINKER:--version-script=${exports},--gc-sections,--as-needed)
  set_target_properties(${prefix}_shared PROPERTIES LINK_DEPENDS ${exports}
    VERSION ${abi}.${PROJECT_VERSION} SOVERSION ${abi})
  if(NOT PROJECT_IS_TOP_LEVEL)
    return()
  endif()

  install(TARGETS ${prefix}_shared ${prefix}_static EXPORT targets
    LIBRARY COMPONENT library NAMELINK_COMPONENT headers ARCHIVE COMPONENT headers)
  # Its paths are relative to the file itself, so an installed copy may be moved.
  file(RELATIVE_PATH headers_from_pc
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(JOIN runtime " -l" runtime_flags)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/samepulse.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT headers)
endfunction()

publish_library(samepulse samepulse samepulse static "Authentication from the pulse wave")
if(SAMEPULSE_CAMERA)
  add_subdirectory(camera)
endif()
if(SAMEPULSE_WASM)
  add_subdirectory(wasm)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/samepulse)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE COMPONENT headers
  PATTERN firmware.h EXCLUDE)
install(EXPORT targets NAMESPACE samepulse:: FILE samepulse-targets.cmake
  DESTINATION ${config_folder} COMPONENT headers)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(samepulse-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES samepulse-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/samepulse-config-version.cmake
  DESTINATION ${config_folder} COMPONENT headers)
