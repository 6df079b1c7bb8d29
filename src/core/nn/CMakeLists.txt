target_sources(samepulse_core PRIVATE
  boosted_trees.cpp
  convolution_stream.cpp
  dense_network.cpp
  linear.cpp
  model.cpp
  products.cpp
)
# Fused multiply-adds round differently, and only some processors have them.
set_source_files_properties(products.cpp TARGET_DIRECTORY samepulse_core
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
