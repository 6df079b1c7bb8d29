file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(samepulse_jobs STATIC ${sources})
target_link_libraries(samepulse_jobs PUBLIC samepulse_eval)
