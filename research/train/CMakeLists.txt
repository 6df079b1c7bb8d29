add_library(samepulse_lab STATIC
  autoencoder.cpp
  booster.cpp
  degrade.cpp
  device.cpp
  folds.cpp
  guard_batches.cpp
  guard_default.cpp
  guard_disguise.cpp
  guard_enrolments.cpp
  guard_fades.cpp
  guard_features.cpp
  guard_machines.cpp
  guard_networks.cpp
  guard_noise.cpp
  guard_paper.cpp
  guard_rehearsal.cpp
  guard_waves.cpp
  match_default.cpp
  match_examples.cpp
  match_pairs.cpp
  match_paper.cpp
  pair_classifier.cpp
  pulse_pool.cpp
  quantise.cpp
)
target_include_directories(samepulse_lab PUBLIC ..)
target_include_directories(samepulse_lab SYSTEM PRIVATE ${TORCH_API_INCLUDE})
target_link_libraries(samepulse_lab PUBLIC samepulse_eval
  PRIVATE ${XGBOOST_LIBRARY} ${TORCH_CPU_LIBRARY} ${C10_LIBRARY} ${OPENBLAS_LIBRARY})
# Debian's libtorch has no GPU part. Where there is one, it registers itself by being loaded.
find_library(TORCH_CUDA_LIBRARY torch_cuda)
if(TORCH_CUDA_LIBRARY)
  target_link_libraries(samepulse_lab PRIVATE
    "-Wl,--push-state,--no-as-needed,${TORCH_CUDA_LIBRARY},--pop-state")
endif()
