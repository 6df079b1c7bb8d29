target_sources(samepulse_core PRIVATE
  boosted_trees.cpp
  convolution_stream.cpp
  dense_network.cpp
  linear.cpp
  model.cpp
)
