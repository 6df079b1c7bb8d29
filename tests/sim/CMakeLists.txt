samepulse_test(sim_test SOURCES simulator_test.cpp wear_test.cpp LIBRARIES samepulse_sim PROGRAMS samepulse)
