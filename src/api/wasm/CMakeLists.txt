# The camera's C API as WebAssembly with SIMD, which web/camera-module.js loads. CMake has one
# compiler for a build, so these commands call Clang themselves.
find_program(WASM_COMPILER clang++-19 REQUIRED)
set(compiler ${WASM_COMPILER} --target=wasm32-wasi -msimd128 -mbulk-memory -mnontrapping-fptoint)
set(here ${CMAKE_CURRENT_BINARY_DIR})
set(src ${PROJECT_SOURCE_DIR}/src)

# Highway's headers lie among those of the host's C library, which must stay out of sight.
find_path(HWY_HEADERS hwy/highway.h REQUIRED)
file(MAKE_DIRECTORY ${here}/include)
file(CREATE_LINK ${HWY_HEADERS}/hwy ${here}/include/hwy SYMBOLIC)
get_target_property(eigen Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
set(flags -std=c++20 -O3 -DNDEBUG -fno-math-errno -DHWY_COMPILE_ONLY_STATIC -I${src}
  -I${PROJECT_SOURCE_DIR}/include -isystem ${here}/include -isystem ${eigen})

file(GLOB sources CONFIGURE_DEPENDS ${src}/core/camera/*.cpp ${src}/core/nn/vision/*.cpp)
foreach(name nn/linear nn/model nn/products refuse signal/butterworth signal/statistics)
  list(APPEND sources ${src}/core/${name}.cpp)
endforeach()
foreach(name camera/c_api camera/extractors camera/pictures wasm/module)
  list(APPEND sources ${src}/api/${name}.cpp)
endforeach()
get_target_property(face_model samepulse_face_model SOURCES)

set(objects "")
foreach(source ${sources} ${face_model})
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)$" "${here}/\\1_\\2.o" object ${source})
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${compiler} ${flags} -MD -MF ${object}.d -c ${source}
            -o ${object}
    DEPENDS ${source} DEPFILE ${object}.d COMMENT "Building ${source} for WebAssembly" VERBATIM)
  list(APPEND objects ${object})
endforeach()

set(exports malloc free)
foreach(name advice_code advice_text camera_status_text camera_create_sized camera_push_sized
    camera_get_view_sized camera_finish camera_drop camera_channels camera_poll camera_explain)
  list(APPEND exports samepulse_${name})
endforeach()
list(TRANSFORM exports PREPEND -Wl,--export=)

# With the stack first, its overflow traps.
set(module ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/samepulse-camera.wasm)
add_custom_command(OUTPUT ${module}
  COMMAND ${compiler} -mexec-model=reactor -Wl,--strip-all,--stack-first,-z,stack-size=524288
          ${exports} ${objects} -o ${module}
  DEPENDS ${objects} COMMENT "Linking samepulse-camera.wasm" VERBATIM)
add_custom_target(samepulse_wasm ALL DEPENDS ${module})
add_dependencies(samepulse_wasm samepulse_face_model)
add_dependencies(programs samepulse_wasm)
install(FILES ${module} ${PROJECT_SOURCE_DIR}/web/camera-module.js
  DESTINATION ${CMAKE_INSTALL_DATADIR}/samepulse COMPONENT headers)

# Here the linters find the module's own source.
add_library(samepulse_wasm_source OBJECT EXCLUDE_FROM_ALL module.cpp)
target_include_directories(samepulse_wasm_source PRIVATE ${PROJECT_SOURCE_DIR}/include)
