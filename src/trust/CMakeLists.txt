target_sources(samepulse_core PRIVATE contact_watch.cpp session.cpp guard.cpp)
