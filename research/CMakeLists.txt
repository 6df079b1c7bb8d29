# Debian's CMake package for XGBoost is a fatal error, and libtorch's brings flags of its own.
find_library(XGBOOST_LIBRARY xgboost REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(OPENBLAS_LIBRARY openblas REQUIRED)
find_library(C10_LIBRARY c10 REQUIRED)
find_path(TORCH_API_INCLUDE torch/optim/adam.h PATH_SUFFIXES torch/csrc/api/include REQUIRED)

add_subdirectory(train)
add_subdirectory(reproduce)
add_subdirectory(pulseoblivion)
add_subdirectory(ppgtransid)

add_executable(samepulse-lab main.cpp reproduce_command.cpp train/train.cpp)
target_link_libraries(samepulse-lab PRIVATE samepulse_lab samepulse_pulseoblivion samepulse_ppgtransid
  samepulse_terminal)
add_dependencies(programs samepulse-lab)
