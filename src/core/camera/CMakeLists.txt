target_sources(samepulse_core PRIVATE
  fingertip.cpp
  kernels.cpp
  layers.cpp
  mamba.cpp
  me_rppg.cpp
  pbv.cpp
  pos.cpp
  pos_extractor.cpp
  pulse_stream.cpp
  pulse_liveness.cpp
  skin.cpp
  tn_network.cpp
  tn_rppg.cpp
)
# -O2 leaves loops of unknown length scalar.
set_source_files_properties(tn_network.cpp TARGET_DIRECTORY samepulse_core
                            PROPERTIES COMPILE_OPTIONS -O3)
