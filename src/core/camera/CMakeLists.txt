target_sources(samepulse_core PRIVATE
  ../nn/vision/convolution.cpp
  ../nn/vision/kernels.cpp
  ../nn/vision/mamba.cpp
  covered_lens.cpp
  face_finder.cpp
  face_reader.cpp
  face_tracker.cpp
  fingertip.cpp
  me_rppg.cpp
  motion_liveness.cpp
  patch.cpp
  pbv.cpp
  picture.cpp
  pos.cpp
  pos_extractor.cpp
  pulse_liveness.cpp
  pulse_reader.cpp
  pulse_stream.cpp
  skin.cpp
  tn_network.cpp
  tn_rppg.cpp
  trouble.cpp
)
# -O2 leaves loops of unknown length scalar.
set_source_files_properties(picture.cpp tn_network.cpp TARGET_DIRECTORY samepulse_core
                            PROPERTIES COMPILE_OPTIONS -O3)
