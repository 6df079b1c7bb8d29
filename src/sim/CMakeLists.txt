file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(samepulse_sim STATIC ${sources})
# Fused multiply-adds round differently, and only some processors have them.
target_compile_options(samepulse_sim PRIVATE -ffp-contract=off)
target_link_libraries(samepulse_sim PUBLIC samepulse_io)
