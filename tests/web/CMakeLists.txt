foreach(name backlog exposure)
  add_test(NAME web.${name} COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.js)
endforeach()
