target_sources(samepulse_core PRIVATE
  boosted_trees.cpp
  dense_network.cpp
  model.cpp
)
