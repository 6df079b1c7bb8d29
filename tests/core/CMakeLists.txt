samepulse_test(core_test
  SOURCES artificial_test.cpp authenticator_test.cpp chain_test.cpp channels_test.cpp
    clock_fit_test.cpp contact_test.cpp loop_test.cpp radio_test.cpp second_pulse_test.cpp
    second_pulse_drivers_test.cpp take_off_test.cpp
    guard_paper_test.cpp match_test.cpp precision_test.cpp reference_test.cpp
    signal_test.cpp wear_test.cpp
  LIBRARIES samepulse_eval allocation_counter hwy::hwy)
