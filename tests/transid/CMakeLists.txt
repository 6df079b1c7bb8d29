samepulse_test(transid_test SOURCES transid_test.cpp rerun_test.cpp LIBRARIES samepulse_ppgtransid
               nlohmann_json::nlohmann_json PROGRAMS samepulse samepulse-lab)
