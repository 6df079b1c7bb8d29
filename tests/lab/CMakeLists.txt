samepulse_test(lab_test SOURCES lab_test.cpp LIBRARIES samepulse_lab PROGRAMS samepulse samepulse-lab)
