find_library(SVM_LIBRARY svm REQUIRED)

# What both papers' reruns share. It is free of libtorch, so its tests link quickly.
add_library(samepulse_reproduce STATIC
  chart.cpp
  data_sets.cpp
  results.cpp
  results_json.cpp
  results_page.cpp
  steps.cpp
  svm.cpp
  trainings.cpp
  tsne.cpp
)
target_include_directories(samepulse_reproduce PUBLIC ..)
target_link_libraries(samepulse_reproduce PUBLIC samepulse_eval
  PRIVATE ${SVM_LIBRARY} nlohmann_json::nlohmann_json)
