target_sources(samepulse_core PRIVATE session.cpp guard.cpp)
