# Which models the library holds, and how they get into it.
set(SAMEPULSE_GUARD_MODEL ${PROJECT_SOURCE_DIR}/models/guard-default.safetensors
    CACHE FILEPATH "The guard's model inside the library")
set(SAMEPULSE_MATCH_MODEL ${PROJECT_SOURCE_DIR}/models/match-default.safetensors
    CACHE FILEPATH "The match's model inside the library")

# embed_models(OUTPUT.cpp "NAME;..." FILE...)
function(embed_models output names)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_models.cmake)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DNAMES=${names}" "-DFILES=${ARGN}" -DOUTPUT=${output}
      -DFIRMWARE=$<PLATFORM_ID:Generic> -P ${script}
    DEPENDS ${script} ${ARGN} COMMENT "Embedding models in ${output}" VERBATIM)
endfunction()
