# The Python package: samepulse/, and the module beneath it. Built here, it is imported with
# PYTHONPATH=build/python. setup.py installs it.
find_package(Python 3.10 REQUIRED GLOBAL COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
Python_add_library(samepulse_python MODULE WITH_SOABI ${sources} $<TARGET_OBJECTS:samepulse_api>)
set_target_properties(samepulse_python PROPERTIES OUTPUT_NAME _native CXX_VISIBILITY_PRESET hidden)
target_include_directories(samepulse_python PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(samepulse_python PRIVATE samepulse_jobs pybind11::headers ${CMAKE_DL_LIBS})
target_link_options(samepulse_python PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--gc-sections,--as-needed)
# They only hand results on, and are slow to optimise.
set_source_files_properties(evaluation.cpp module.cpp PROPERTIES COMPILE_OPTIONS -Og)

set(package ${PROJECT_BINARY_DIR}/python/samepulse)
file(MAKE_DIRECTORY ${package})
file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/samepulse samepulse/*.*)
foreach(part ${parts})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/samepulse/${part} ${package}/${part} SYMBOLIC)
endforeach()
add_custom_command(TARGET samepulse_python POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:samepulse_python>
          ${package}/$<TARGET_FILE_NAME:samepulse_python>)

foreach(part samepulse_python samepulse_matlab samepulse_video_backend)
  if(TARGET ${part})
    install(TARGETS ${part} LIBRARY DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
  endif()
endforeach()
