target_sources(samepulse_core PRIVATE
  authenticator.cpp
  authenticator_match.cpp
  authenticator_vouching.cpp
  contact_watch.cpp
  event.cpp
  guard.cpp
  session.cpp
  wear_watch.cpp
)
