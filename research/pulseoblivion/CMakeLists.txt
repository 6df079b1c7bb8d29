find_package(spectra REQUIRED)

# The paper's algorithms and its protocol. They are free of libtorch, so their tests link quickly.
add_library(samepulse_pulseoblivion_methods STATIC
  baseline.cpp
  beats.cpp
  cohort.cpp
  coiflet.cpp
  elliptic_envelope.cpp
  grad_cam.cpp
  isolation_forest.cpp
  kernel_density.cpp
  kernel_pca.cpp
  mutual_information.cpp
  paper_templates.cpp
  protocol.cpp
  standard_template.cpp
)
target_link_libraries(samepulse_pulseoblivion_methods PUBLIC samepulse_reproduce
  PRIVATE Eigen3::Eigen Spectra::Spectra)

add_library(samepulse_pulseoblivion STATIC
  encoder_exhibits.cpp
  metrics.cpp
  parameter_exhibits.cpp
  properties_exhibit.cpp
  rerun.cpp
  session_exhibits.cpp
  study.cpp
)
target_link_libraries(samepulse_pulseoblivion PUBLIC samepulse_pulseoblivion_methods PRIVATE samepulse_lab)
