add_test(NAME browser.packages COMMAND ${PROJECT_SOURCE_DIR}/scripts/install-node-packages)
set_tests_properties(browser.packages PROPERTIES FIXTURES_SETUP node_packages)

# browser_test(NAME ARGUMENTS_OF_NODE...)
function(browser_test name)
  add_test(NAME browser.${name} COMMAND node ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # They run in real time, and a camera that is starved of the processor drops its frames.
  set_tests_properties(browser.${name} PROPERTIES
    RUN_SERIAL TRUE TIMEOUT 900 FIXTURES_REQUIRED node_packages
    SKIP_REGULAR_EXPRESSION "skipped: no real data"
    ENVIRONMENT "SAMEPULSE_PROGRAM=${PROJECT_BINARY_DIR}/bin/samepulse;SAMEPULSE_USUAL_SHARED=${SAMEPULSE_SHARED}")
endfunction()

browser_test(story story.test.js)
browser_test(real-face real-face.test.js)
browser_test(other-browsers other-browsers.test.js)
browser_test(pages --test --test-concurrency=2 demo.test.js pages.test.js
  dead-ends.test.js real-phones.test.js statements.test.js)
