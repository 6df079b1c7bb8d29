target_sources(samepulse_core PRIVATE chain.cpp contact_watch.cpp guard.cpp session.cpp wearer.cpp)
