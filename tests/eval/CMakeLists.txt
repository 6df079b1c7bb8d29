samepulse_test(eval_test SOURCES eval_test.cpp LIBRARIES samepulse_eval)
