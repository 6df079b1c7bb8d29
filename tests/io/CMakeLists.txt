samepulse_test(readers_test
  SOURCES beats_test.cpp binary_formats_test.cpp clock_test.cpp exports_test.cpp manifest_test.cpp
    real_files_test.cpp roles_test.cpp serial_wear_test.cpp text_test.cpp
  LIBRARIES samepulse_eval PkgConfig::MATIO PkgConfig::UNPACKERS ${EDF_LIBRARY})
